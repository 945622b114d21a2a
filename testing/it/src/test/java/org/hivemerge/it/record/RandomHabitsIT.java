package org.hivemerge.it.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merges among statements by hand, renames, reruns and old batches, against a naive model. */
@Tag("exhaustive")
@OnHivesTables
public class RandomHabitsIT extends HiveTest {
  private static final int KEYS = 60;

  private enum Habit {
    UPDATE,
    DELETE,
    INSERT,
    RENAME,
    RERUN,
    OLD_BATCH,
    ERASE
  }

  /** Each key's two values. */
  private final Map<Integer, String> model = new TreeMap<>();

  private final Set<Integer> erased = new HashSet<>();
  private final List<Map<Integer, String>> batches = new ArrayList<>();
  private Random random;
  private Path rows;
  private String table = "tgt";
  private boolean patches;

  @ParameterizedTest(name = "type {0}, patches with a sequence: {1}")
  @CsvSource({"2, false", "1, true"})
  void theOpenRowsAreThoseOfTheModel(int type, boolean arePatches) throws Exception {
    patches = arePatches;
    random = new Random(type);
    createTarget(
        "id INT, v STRING, w STRING, row_hash BIGINT"
            + (type == 2 ? ", valid_from INT, valid_to INT" : ""));
    options.putAll(
        patches
            ? parse("scd=1", "sequence=seq", "patch=*")
            : parse("snapshot=true", "max_delete=1"));
    rows = stage("id INT, v STRING, w STRING" + (patches ? ", seq INT" : ""));
    List<Habit> habits = new ArrayList<>(List.of(Habit.values()));
    habits.addAll(List.of(Habit.UPDATE, Habit.RENAME, Habit.OLD_BATCH));
    Collections.shuffle(habits, random);
    String isOpen = type == 2 ? "valid_to IS NULL" : "true";

    mergeNext();
    mergeNext();
    for (Habit habit : habits) {
      follow(habit, isOpen, type);
      if (random.nextBoolean()) {
        mergeNext();
      }
      assertThat(sql("SELECT id, v, w FROM " + table + " WHERE " + isOpen))
          .as("after %s", habit)
          .containsExactlyInAnyOrderElementsOf(
              model.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList());
    }
    mergeNext();
    assertThat(faultsInTarget()).noneMatch(fault -> !fault.startsWith("needless_version"));
  }

  private void follow(Habit habit, String isOpen, int type) throws Exception {
    int rest = random.nextInt(5);
    String some = " WHERE id % 5 = " + rest + " AND " + isOpen;
    int last = batches.size() - 1;
    switch (habit) {
      case UPDATE -> {
        sql("UPDATE " + table + " SET v = 'hand'" + some);
        model.replaceAll((id, row) -> id % 5 == rest ? row.replaceFirst("^[^|]*", "hand") : row);
      }
      case DELETE -> {
        sql("DELETE FROM " + table + some);
        model.keySet().removeIf(id -> id % 5 == rest);
      }
      case INSERT -> {
        sql(
            "INSERT INTO %s VALUES (%d, 'hand', 'made', 0%s)"
                .formatted(table, KEYS, type == 2 ? ", 0, NULL" : ""));
        model.put(KEYS, "hand|made");
      }
      case RENAME -> {
        sql("ALTER TABLE " + table + " RENAME TO " + table + "_2");
        table += "_2";
        options.put("target", table);
      }
      case ERASE -> {
        sql("CREATE VIEW listed AS SELECT explode(array(3, 4)) AS id");
        run("erase.hql", "source=listed");
        erased.addAll(List.of(3, 4));
        model.keySet().removeAll(erased);
      }
      case RERUN -> mergeBatch(last);
      case OLD_BATCH -> {
        stageBatch(0);
        if (patches) {
          // Each key has had an event since.
          merge();
        } else {
          assertThat(failure(() -> merge("as_of=1"))).contains("MERGE_STALE_BATCH");
        }
      }
    }
  }

  private void mergeNext() throws Exception {
    Map<Integer, String> batch = new TreeMap<>();
    for (int id = 0; id < KEYS; id++) {
      if (batches.size() < 2 || random.nextInt(3) > 0) {
        batch.put(id, value() + "|" + value());
      }
    }
    batches.add(batch);
    mergeBatch(batches.size() - 1);
  }

  private void mergeBatch(int number) throws Exception {
    stageBatch(number);
    Map<Integer, String> batch = batches.get(number);
    if (patches) {
      merge();
    } else {
      merge("as_of=" + (number + 1));
      model.clear();
    }
    batch.forEach((id, row) -> model.put(id, patched(row, model.getOrDefault(id, "NULL|NULL"))));
    model.keySet().removeAll(erased);
  }

  private void stageBatch(int number) throws Exception {
    write(
        rows,
        batches.get(number).entrySet().stream()
            .map(
                row ->
                    row.getKey()
                        + "|"
                        + row.getValue().replace("?", "\\N")
                        + (patches ? "|" + number : ""))
            .toArray(String[]::new));
  }

  private String value() {
    return String.valueOf("ab?".charAt(random.nextInt(patches ? 3 : 2)));
  }

  private static String patched(String patch, String previous) {
    String[] given = patch.split("\\|", -1);
    String[] kept = previous.split("\\|", -1);
    return (given[0].equals("?") ? kept : given)[0]
        + "|"
        + (given[1].equals("?") ? kept : given)[1];
  }
}
