package org.hivemerge.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumptionTest {
  private static final StepRecord STEP =
      StepRecord.blank("it's night", "load")
          .with(StepField.TARGET, "db.t")
          .with(StepField.WRITES_BEFORE, 4);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DONE       | PLAIN         | FORGOTTEN | 9 | skip
          FAILED     | PLAIN         | FORGOTTEN | 9 | run
          REDO       | PLAIN         | COMMITTED | 9 | run
          STARTED    | TRANSACTIONAL | OPEN      | 9 | run
          STARTED    | TRANSACTIONAL | FORGOTTEN | 9 | run
          STARTED    | PLAIN         | OPEN      | 9 | MERGE_CONFLICT
          STARTED    | PLAIN         | ABORTED   | 9 | MERGE_STEP_IN_DOUBT
          STARTED    | FOREIGN       | FORGOTTEN | 9 | MERGE_STEP_IN_DOUBT
          COMMITTING | TRANSACTIONAL | COMMITTED | 9 | skip
          COMMITTING | TRANSACTIONAL | ABORTED   | 9 | run
          COMMITTING | TRANSACTIONAL | OPEN      | 9 | MERGE_CONFLICT
          COMMITTING | TRANSACTIONAL | FORGOTTEN | 4 | MERGE_STEP_IN_DOUBT
          COMMITTING | PLAIN         | COMMITTED | 9 | skip
          COMMITTING | PLAIN         | ABORTED   | 9 | MERGE_STEP_IN_DOUBT
          COMMITTING | MERGE         | COMMITTED | 9 | skip
          COMMITTING | MERGE         | ABORTED   | 9 | run
          COMMITTING | MERGE         | FORGOTTEN | 5 | run
          COMMITTING | MERGE         | FORGOTTEN | 6 | MERGE_STEP_IN_DOUBT
          """)
  void skipsOnlyWhatIsProvedAndRepeatsOnlyWhatIsSafe(
      StepState state, StepKind kind, TransactionState transaction, long writes, String expected) {
    StepRecord last =
        STEP.with(StepField.KIND, kind)
            .with(StepField.TRANSACTION_ID, 7)
            .next(state, Instant.EPOCH);

    assertThat(decide(last, new Answers(transaction, writes))).isEqualTo(expected);
  }

  @Test
  void needsNoMetastoreForANewStepOrOneWithoutATransaction() {
    assertThat(decide(STEP, null)).isEqualTo("run");
    assertThat(decide(STEP.next(StepState.COMMITTING, Instant.EPOCH), null)).isEqualTo("skip");
  }

  @Test
  void aChangedStepIsRefusedUnlessAnOperatorMarkedIt() {
    StepRecord done = STEP.with(StepField.DIGEST, "old");

    assertThatThrownBy(
            () -> resumption(null).requireSame(done, StepField.DIGEST, "new", "other text"))
        .hasMessageStartingWith("MERGE_STEP_CHANGED")
        .hasMessageContaining("Settle load.");
    assertThatNoException()
        .isThrownBy(
            () -> resumption(null).requireSame(STEP, StepField.DIGEST, "new", "other text"));
  }

  /** Each letter is a merge's work. */
  @ParameterizedTest
  @CsvSource({
    "a, a, '', false, 0",
    "b, a, '', true, -1",
    "a, ab, '', true, 0",
    "b, ab, '', false, 1",
    "a, ab, '', false, -1",
    "a, aba, '', true, 0",
    "a, a, a, true, -1",
    "a, a, b, true, 0"
  })
  void aMergeWithThePassedOnesWorkIsItsRetry(
      String work, String passed, String next, boolean writtenSince, int place) {
    List<StepRecord> records =
        passed.chars().mapToObj(letter -> done(Character.toString(letter))).toList();
    assertThat(
            Resumption.retried(
                done(work), records, next.isEmpty() ? STEP : done(next), writtenSince))
        .isEqualTo(place);
  }

  private static StepRecord done(String work) {
    return STEP.with(StepField.DIGEST, "options")
        .with(StepField.FINGERPRINT, work)
        .next(StepState.DONE, Instant.EPOCH);
  }

  private static String decide(StepRecord last, CommitLog metastore) {
    try {
      return resumption(metastore).isDone(last) ? "skip" : "run";
    } catch (Refusal refusal) {
      return refusal.getMessage().substring(0, refusal.getMessage().indexOf(':'));
    }
  }

  private static Resumption resumption(CommitLog metastore) {
    return new Resumption(metastore, step -> "Settle " + step.step() + ".");
  }

  private record Answers(TransactionState state, long commits) implements CommitLog {
    @Override
    public TransactionState stateOf(long transaction) {
      return state;
    }

    @Override
    public CommittedIds writes(TableName table) {
      return new CommittedIds(commits, Set.of(), Set.of());
    }

    @Override
    public String howToEnd(long transaction) {
      return "End " + transaction + ".";
    }
  }
}
