package org.hivemerge.core.record;

import static org.assertj.core.api.Assertions.assertThat;

import org.hivemerge.core.schema.TableName;
import org.junit.jupiter.api.Test;

class CompactionStatesTest {
  private static final TableName TABLE = new TableName("dw", "t");
  private final CompactionStates states = new CompactionStates(TABLE);

  @Test
  void onlyTheNewestCompactionOfTheTableCounts() {
    states.add(7, TABLE, null, "succeeded");
    states.add(3, TABLE, null, "failed");
    states.add(9, new TableName("dw", "other"), null, "failed");
    assertThat(states.of("")).isEqualTo("succeeded");
    assertThat(states.obstacle()).isEmpty();
  }

  @Test
  void onlyOneThatHasEndedBadlyIsAnObstacle() {
    states.add(1, TABLE, "p=2", "initiated");
    states.add(2, TABLE, "p=3", "ready for cleaning");
    assertThat(states.obstacle()).isEmpty();
    states.add(3, TABLE, "p=3", "did not initiate");
    states.add(4, TABLE, "p=2", "failed");
    assertThat(states.obstacle())
        .hasValueSatisfying(
            found -> assertThat(found.verdict + " " + found.subject).isEqualTo("risks dw.t p=2"));
  }
}
