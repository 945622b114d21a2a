package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random events in random batches against a naive model, with compactions in between. */
@Tag("exhaustive")
class RandomEventsIT extends HiveTest {
  private static final int KEYS = 3000;
  private static final int BATCHES = 4;

  /** The value is null for a delete. */
  private record Happening(int id, int time, int lsn, String value) {
    String row() {
      return id + "|" + (value == null ? "\\N|D|" : value + "|U|") + time + "|" + lsn;
    }
  }

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  void theTableDependsOnlyOnTheSetOfEvents(int type) throws Exception {
    Random random = new Random(type);
    List<List<Happening>> batches =
        Stream.<List<Happening>>generate(ArrayList::new).limit(BATCHES).toList();
    for (int id = 0; id < KEYS; id++) {
      for (int place : random.ints(random.nextInt(8), 0, 20).distinct().toArray()) {
        Happening event =
            new Happening(
                id, place / 2, place % 2, new String[] {"a", "a", "b", null}[random.nextInt(4)]);
        do {
          batches.get(random.nextInt(BATCHES)).add(event);
        } while (random.nextInt(4) == 0);
      }
    }

    load(type, batches, true);
  }

  @Test
  void oneKeyHasAHundredThousandEvents() throws Exception {
    Random random = new Random(3);
    List<List<Happening>> batches = List.of(new ArrayList<>(), new ArrayList<>());
    for (int time = 0; time < 100_000; time++) {
      batches
          .get(random.nextInt(3) / 2)
          .add(new Happening(7, time, 0, random.nextBoolean() ? "a" : "b"));
    }

    load(2, batches, false);
  }

  private void load(int type, List<List<Happening>> batches, boolean compact) throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT" + (type == 2 ? ", valid_from INT, valid_to INT" : ""));
    options.putAll(parse("scd=" + type, "sequence=seq, lsn", "delete_when=op = 'D'"));
    Path rows = stage(ID_NAME + ", op STRING, seq INT, lsn INT");
    Set<Happening> seen = new HashSet<>();
    for (int i = 0; i < batches.size(); i++) {
      if (compact && i > 1) {
        compact(i == 2 ? "minor" : "major");
      }
      Collections.shuffle(batches.get(i), new Random(i));
      write(rows, batches.get(i).stream().map(Happening::row).toArray(String[]::new));
      seen.addAll(batches.get(i));
      merge();

      List<String> table = type == 2 ? history() : target("id, name");
      assertThat(table.stream().sorted().toList()).isEqualTo(model(seen, type));
    }
  }

  private void compact(String kind) throws Exception {
    sql("ALTER TABLE tgt COMPACT '" + kind + "'");
    sql("ALTER TABLE tgt__events COMPACT '" + kind + "'");
    Fault.COMPACT.happen(hive);
    Fault.CLEAN.happen(hive);
    assertThat(targetFiles())
        .as(kind)
        .anyMatch(
            file ->
                file.getFileName()
                    .toString()
                    .matches(kind.equals("major") ? "base_.*" : "delta_(\\d+)_(?!\\1)\\d+.*"));
  }

  private static List<String> model(Set<Happening> events, int type) {
    Map<Integer, TreeMap<Integer, String>> values = new HashMap<>();
    events.stream()
        .sorted(Comparator.comparingInt(Happening::lsn))
        .forEach(
            event ->
                values
                    .computeIfAbsent(event.id(), unused -> new TreeMap<>())
                    .put(event.time(), event.value()));
    List<String> rows = new ArrayList<>();
    values.forEach(
        (id, byTime) -> {
          String value = null;
          int since = 0;
          for (Map.Entry<Integer, String> next : byTime.entrySet()) {
            if (!Objects.equals(next.getValue(), value)) {
              if (value != null && type == 2) {
                rows.add(id + "|" + value + "|" + since + "|" + next.getKey());
              }
              value = next.getValue();
              since = next.getKey();
            }
          }
          if (value != null) {
            rows.add(id + "|" + value + (type == 2 ? "|" + since + "|NULL" : ""));
          }
        });
    return rows.stream().sorted().toList();
  }
}
