package org.hivemerge.it.dimensions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random patches of many keys, in random batches, against a model that sees all events at once. */
@Tag("exhaustive")
public class RandomPatchesIT extends HiveTest {
  private static final int KEYS = 150;
  private static final int DAYS = 9;
  private static final int BATCHES = 4;
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 2, 24);

  private final Random random = new Random(14);

  /** The values are city, phone and tier, of which a null one is omitted. */
  private record Patch(int id, int position, int day, boolean deletes, List<String> values) {
    String line() {
      String columns =
          values.stream()
              .map(value -> value == null ? "\\N" : value)
              .collect(Collectors.joining("|"));
      return "%d|%s|%d|%s|%s".formatted(id, columns, position, FIRST_DAY.plusDays(day), deletes);
    }
  }

  @Test
  @OnHivesTables
  void theTableDependsOnlyOnTheSetOfEventsAndNoIdChangesItsKey() throws Exception {
    createTarget(
        "sk BIGINT, id INT, phone STRING, tier DECIMAL(3,1), row_hash BIGINT, valid_from STRING, valid_to STRING, live STRING",
        "PARTITIONED BY (city STRING)");
    options.putAll(
        parse(
            "sequence=pos",
            "dated_by=day",
            "patch=*",
            "delete_when=gone",
            "overwrite=phone",
            "overwrite_all=tier",
            "version_id=sk",
            "first_from=1900-01-01",
            "time_format=yyyy-MM-dd",
            "inclusive_end=day",
            "open_end=9999-12-31",
            "current=live",
            "current_values=Y,N"));
    Path rows =
        stage("id INT, city STRING, phone STRING, tier STRING, pos INT, day DATE, gone BOOLEAN");
    List<Patch> all = patches();
    List<Patch> seen = new ArrayList<>();
    Map<String, String> keysOfIds = new HashMap<>();

    for (int batch = 0; batch < BATCHES; batch++) {
      // Each batch also repeats some events of the one before.
      List<Patch> part =
          all.subList(
              Math.max(0, batch * all.size() / BATCHES - 20), (batch + 1) * all.size() / BATCHES);
      write(rows, part.stream().map(Patch::line).toArray(String[]::new));
      merge();
      seen.addAll(part);

      assertThat(target("id, city, phone, tier, valid_from, valid_to, live"))
          .containsExactlyInAnyOrderElementsOf(model(seen));
      List<List<String>> ids = rows("SELECT sk, id FROM tgt");
      assertThat(ids.stream().map(row -> row.get(0)))
          .doesNotHaveDuplicates()
          .doesNotContain("NULL");
      ids.forEach(
          row ->
              assertThat(keysOfIds.computeIfAbsent(row.get(0), id -> row.get(1)))
                  .isEqualTo(row.get(1)));
    }
  }

  private List<Patch> patches() {
    List<Patch> patches = new ArrayList<>();
    for (int id = 0; id < KEYS; id++) {
      for (int position = 0; position < DAYS; position += 1 + random.nextInt(2)) {
        List<String> values =
            Arrays.asList(oneOf("a", "b", null), oneOf("1", "2", null), oneOf("1.5", "2.5", null));
        patches.add(
            new Patch(
                id,
                position,
                Math.max(0, position - random.nextInt(3)),
                random.nextInt(7) == 0,
                values));
      }
    }
    Collections.shuffle(patches, random);
    return patches;
  }

  private String oneOf(String... values) {
    return values[random.nextInt(values.length)];
  }

  private static List<String> model(List<Patch> patches) {
    return patches.stream().distinct().collect(Collectors.groupingBy(Patch::id)).values().stream()
        .flatMap(ofKey -> versions(ofKey).stream())
        .toList();
  }

  private static List<String> versions(List<Patch> ofKey) {
    String[][] byDay = new String[DAYS + 1][];
    String[] row = null;
    String tier = null;
    int day = 0;
    for (Patch patch : ofKey.stream().sorted(Comparator.comparing(Patch::position)).toList()) {
      row = row == null ? new String[] {"__HIVE_DEFAULT_PARTITION__", "NULL", "NULL"} : row.clone();
      for (int i = 0; i < row.length; i++) {
        row[i] = Objects.toString(patch.values().get(i), row[i]);
      }
      tier = patch.deletes() ? tier : row[2];
      row = patch.deletes() ? null : row;
      day = Math.max(day, patch.day());
      Arrays.fill(byDay, day, byDay.length, row);
    }
    List<String> versions = new ArrayList<>();
    for (int start = 0, next = 1; start <= DAYS; next++) {
      boolean isOpen = next > DAYS;
      if (isOpen
          || byDay[start] == null
          || byDay[next] == null
          || !byDay[next][0].equals(byDay[start][0])) {
        if (byDay[start] != null) {
          versions.add(
              "%d|%s|%s|%s|%s|%s"
                  .formatted(
                      ofKey.get(0).id(),
                      byDay[start][0],
                      byDay[next - 1][1],
                      tier,
                      versions.isEmpty() ? "1900-01-01" : FIRST_DAY.plusDays(start),
                      isOpen ? "9999-12-31|Y" : FIRST_DAY.plusDays(next - 1) + "|N"));
        }
        start = next;
      }
    }
    return versions;
  }
}
