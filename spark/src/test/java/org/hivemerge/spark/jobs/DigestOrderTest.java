package org.hivemerge.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.hivemerge.core.rules.NarrowRow;
import org.junit.jupiter.api.Test;

class DigestOrderTest {
  @Test
  void eachDigestsRowsComeTogetherAndNoneIsLost() {
    Random random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      List<KeyedRow> rows = new ArrayList<>();
      for (int left = random.nextInt(12); left > 0; left--) {
        RowKey key = new RowKey(random.nextInt(4) - 1, random.nextInt(3), "");
        rows.add(new KeyedRow(key, new NarrowRow<>(NarrowRow.Side.SOURCE)));
      }
      rows.sort(Comparator.comparingLong(row -> row.key.high));

      List<KeyedRow> given = new ArrayList<>();
      DigestOrder.of(rows.iterator()).forEachRemaining(given::add);

      assertThat(given).containsExactlyInAnyOrderElementsOf(rows);
      List<String> runs = new ArrayList<>();
      for (int i = 0; i < given.size(); i++) {
        if (i == 0 || !given.get(i).key.hasDigestOf(given.get(i - 1).key)) {
          runs.add(given.get(i).key.digest());
        }
      }
      assertThat(runs).doesNotHaveDuplicates();
    }
  }
}
