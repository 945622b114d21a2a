package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.hivemerge.it.HiveTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Many keys in a few batches, against a model that just remembers each key's last word at each
 * time.
 */
@Tag("exhaustive")
public class RandomBatchesIT extends HiveTest {
  private static final int KEYS = 3_000;
  private static final String COLUMNS = ID_NAME + ", region STRING";
  private static final List<String> VALUES = List.of("a|east", "b|east", "a|west");

  private final Map<Integer, TreeMap<Integer, String>> events = new TreeMap<>();

  @Test
  void aPartitionedTableFollowsTheModelUnderEveryKindOfPlan() throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT, valid_from INT, valid_to INT",
        "PARTITIONED BY (region STRING)");
    Random random = new Random(1);
    mergeRandomBatch(1, random);
    mergeRandomBatch(2, random);
    sql("SET hive.auto.convert.join=false");
    mergeRandomBatch(2, random);
    sql("SET hive.cbo.enable=false");
    sql("SET hive.vectorized.execution.enabled=false");
    mergeRandomBatch(2, random);
    sql("SET hive.vectorized.execution.enabled=true");
    sql("SET hive.optimize.reducededuplication=false");
    sql("SET mapreduce.job.reduces=2");
    List<String> last = mergeRandomBatch(7, random);

    // A new column of NULLs is no change, although it comes before the partition column.
    sql("ALTER TABLE tgt ADD COLUMNS (tier INT) CASCADE");
    stage(COLUMNS + ", tier INT", last.toArray(String[]::new));
    long keys = last.stream().distinct().count();
    assertWritesNothing(
        "%d|%d|0|0|%d|0|0|0".formatted(last.size(), last.size() - keys, keys), "as_of=8");
  }

  private List<String> mergeRandomBatch(int time, Random random) throws Exception {
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < KEYS; id++) {
      String value = VALUES.get(random.nextInt(VALUES.size()));
      for (int copies = random.nextInt(3); copies > 0; copies--) {
        rows.add(id + "|" + value);
        events.computeIfAbsent(id, unused -> new TreeMap<>()).put(time, value);
      }
    }
    stage(COLUMNS, rows.toArray(String[]::new));

    merge("as_of=" + time);

    assertThat(target("id, name, region, valid_from, valid_to").stream().sorted().toList())
        .isEqualTo(modelRows().stream().sorted().toList());
    return rows;
  }

  private List<String> modelRows() {
    List<String> rows = new ArrayList<>();
    events.forEach(
        (id, timeline) -> {
          String end = "NULL";
          for (Map.Entry<Integer, String> event : timeline.descendingMap().entrySet()) {
            Map.Entry<Integer, String> before = timeline.lowerEntry(event.getKey());
            if (before == null || !before.getValue().equals(event.getValue())) {
              rows.add(id + "|" + event.getValue() + "|" + event.getKey() + "|" + end);
              end = event.getKey().toString();
            }
          }
        });
    return rows;
  }
}
