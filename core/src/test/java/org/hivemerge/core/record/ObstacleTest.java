package org.hivemerge.core.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ObstacleTest {
  @Test
  void onlyACompactionThatHasEndedBadlyIsOne() {
    assertThat(
            Obstacle.failedCompaction(
                Map.of("t p=1", "succeeded", "t p=2", "initiated", "t p=3", "ready for cleaning")))
        .isEmpty();
    assertThat(
            Obstacle.failedCompaction(
                Map.of("t p=1", "succeeded", "t p=3", "did not initiate", "t p=2", "failed")))
        .hasValueSatisfying(
            found -> assertThat(found.verdict + " " + found.subject).isEqualTo("risks t p=2"));
  }
}
