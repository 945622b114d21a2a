package org.hivemerge.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.ErrorCode;
import org.junit.jupiter.api.Test;

class TableStatusTest {
  private static final Duration DAY = Duration.ofHours(24);

  @Test
  void theLatestRecordCountsAndOnlyACompletedMergeIsFresh() {
    StepRecord monday = step("db.t", StepState.DONE, 0);
    StepRecord refusal =
        step("db.t", StepState.REFUSED, 24).with(StepField.CODE, ErrorCode.MERGE_NULL_KEY);
    StepRecord killed = step("db.t", StepState.COMMITTING, 25);

    TableStatus refused = TableStatus.of(List.of(refusal, monday)).get("db.t");
    assertThat(refused.last()).isEqualTo(refusal);
    assertThat(refused.isInTrouble()).isTrue();
    assertThat(refused.isOverdue(DAY, hour(24))).isFalse();
    assertThat(TableStatus.of(List.of(killed, monday)).get("db.t").isOverdue(DAY, hour(25)))
        .isTrue();
    assertThat(
            TableStatus.of(List.of(step("db.t", StepState.DONE, 26), refusal))
                .get("db.t")
                .isInTrouble())
        .isFalse();
    assertThat(new TableStatus().isOverdue(DAY, hour(0))).isTrue();
  }

  @Test
  void otherStatementsAndSettledRefusalsDoNotCount() {
    StepRecord merge = step("db.t", StepState.DONE, 0);

    Map<String, TableStatus> tables =
        TableStatus.of(
            List.of(
                merge,
                step("db.t", StepState.SETTLED, 1).with(StepField.CODE, ErrorCode.MERGE_CONFLICT),
                step("db.t", StepState.DONE, 2).with(StepField.CODE, ErrorCode.MERGE_CONFLICT),
                step("db.log", StepState.DONE, 3).with(StepField.KIND, StepKind.TRANSACTIONAL)));

    assertThat(tables).containsOnlyKeys("db.t");
    assertThat(tables.get("db.t").last()).isEqualTo(merge);
    assertThat(tables.get("db.t").lastDone()).isEqualTo(merge);
  }

  private static StepRecord step(String target, StepState state, int hour) {
    return StepRecord.EMPTY
        .with(StepField.TARGET, target)
        .with(StepField.KIND, StepKind.MERGE)
        .next(state, hour(hour));
  }

  private static Instant hour(int hour) {
    return Instant.EPOCH.plus(Duration.ofHours(hour + 1L));
  }
}
