package org.hivemerge.core.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hivemerge.core.commit.MergeAttempt.EVENTS;
import static org.hivemerge.core.commit.MergeAttempt.TARGET;

import java.util.List;
import java.util.Map;
import org.hivemerge.core.commit.MergeAttempt.Action;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.ledger.TransactionState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CommitProtocolTest {
  private final FakeCluster cluster = new FakeCluster();
  private final MergeAttempt merge = new MergeAttempt(cluster);

  @ParameterizedTest
  @EnumSource(Action.class)
  void afterACrashAtAnyPointARerunWritesTheBatchExactlyOnce(Action notReached) {
    merge.runUntil(notReached).die();

    boolean committed = notReached.compareTo(Action.COMMIT) > 0;
    assertThat(rerun()).isEqualTo(committed ? "skipped" : "written");
    assertThat(rerun()).isEqualTo("skipped");
    assertThat(cluster.writes(TARGET).count()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # before,       a commit to the target, a commit to the memory
          OPEN,           written,        written
          WATCH,          written,        written
          COMPARE,          MERGE_CONFLICT, MERGE_CONFLICT
          BEGIN_EVENTS,   MERGE_CONFLICT, MERGE_CONFLICT
          CLAIM_EVENTS,   MERGE_CONFLICT, MERGE_CONFLICT
          COMMIT_EVENTS,  MERGE_CONFLICT, MERGE_CONFLICT
          CONFIRM_EVENTS, MERGE_CONFLICT, MERGE_CONFLICT
          BEGIN,          MERGE_CONFLICT, MERGE_CONFLICT
          CLAIM,          MERGE_CONFLICT, MERGE_CONFLICT
          COMMIT,         overlapped,     written
          CONFIRM,        overlapped,     written
          FINISH,         written,        written
          """)
  void anothersCommitAtAnyPointIsSeenOrRefusedOrLookedInto(
      Action before, String ofTarget, String ofMemory) {
    Map.of(TARGET, ofTarget, EVENTS, ofMemory)
        .forEach(
            (table, expected) -> {
              FakeCluster shared = new FakeCluster();
              MergeAttempt attempt = new MergeAttempt(shared).runUntil(before);
              shared.commitTo(table);

              assertThat(attempt.runFrom(before)).as("%s", table).isEqualTo(expected);
              assertThat(shared.last("monday", "merge db.tgt#1").is(StepState.DONE))
                  .isEqualTo(!expected.startsWith("MERGE_"));
            });
  }

  @ParameterizedTest
  @EnumSource(Action.class)
  void aSecondAttemptWithTheSameTokenAtAnyPointNeverWritesTheBatchAgain(Action before) {
    merge.runUntil(before);

    List<String> outcomes = List.of(rerun(), merge.runFrom(before));

    assertThat(outcomes).containsOnlyOnce("written");
    assertThat(cluster.writes(TARGET).count()).isEqualTo(1);
    assertThat(rerun()).isEqualTo("skipped");
  }

  @ParameterizedTest
  @CsvSource({
    "CLAIM_EVENTS, CONFIRM_EVENTS, ABORTED",
    "COMMIT_EVENTS, CONFIRM_EVENTS, ABORTED",
    "CLAIM, CONFIRM, COMMITTED",
    "COMMIT, CONFIRM, ABORTED",
    "COMMIT, CONFIRM, FORGOTTEN"
  })
  void aClientThatGoesOnAfterAFailedWriteIsStopped(
      Action failed, Action next, TransactionState ended) {
    merge.runUntil(failed).transaction.end(ended);

    assertThat(merge.runFrom(next)).isEqualTo("MERGE_CONFLICT");
    assertThat(merge.protocol().committedSoFar()).isEmpty();
    assertThat(rerun()).isEqualTo("written");
  }

  @ParameterizedTest
  @EnumSource(value = Action.class, mode = EnumSource.Mode.EXCLUDE, names = "OPEN")
  void aRefusalBeforeTheWriteIsConfirmedIsRecordedAndLeavesTheRerunAsItWas(Action before) {
    Refusal refusal = Refusal.of(ErrorCode.MERGE_NULL_KEY, "Ann has no id.");
    merge.runUntil(before).die();

    assertThat(merge.protocol().refused(refusal)).isSameAs(refusal);

    StepRecord record = cluster.last("monday", "refusal of db.tgt");
    assertThat(record.get(StepField.CODE))
        .isEqualTo(before == Action.FINISH ? null : "MERGE_NULL_KEY");
    assertThat(record.toString()).doesNotContain("Ann");
    assertThat(rerun()).isEqualTo(before.compareTo(Action.COMMIT) > 0 ? "skipped" : "written");
    assertThat(cluster.last("monday", "refusal of db.tgt").is(StepState.REFUSED)).isFalse();
  }

  @Test
  void aLedgerThatCannotTakeARefusalDoesNotHideIt() {
    cluster.failsToRecord = StepState.REFUSED;

    assertThat(
            merge
                .runUntil(Action.COMPARE)
                .protocol()
                .refused(Refusal.of(ErrorCode.MERGE_NULL_KEY, "Fill it in.")))
        .hasMessage("MERGE_NULL_KEY: Fill it in. The ledger could not record this refusal.");
  }

  @ParameterizedTest
  @CsvSource({"COMMITTING, 0, written", "DONE, 1, skipped"})
  void aLedgerThatFailsLosesNoCommit(StepState unrecorded, long commits, String ofRerun) {
    cluster.failsToRecord = unrecorded;
    assertThat(merge.run()).isEqualTo("MERGE_BAD_LEDGER");
    assertThat(cluster.writes(TARGET).count()).isEqualTo(commits);
    assertThat(merge.protocol().committedSoFar().contains("has committed")).isEqualTo(commits > 0);

    cluster.failsToRecord = null;
    assertThat(rerun()).isEqualTo(ofRerun);
  }

  @Test
  void aWriteThatWaitedForALockIsCheckedAgainOnItsNewSnapshot() {
    merge.runUntil(Action.COMMIT);
    cluster.commitTo(TARGET);
    merge.transaction.takeSnapshot();

    assertThat(merge.protocol().hasConcurrentWrite()).isTrue();
    assertThat(merge.runFrom(Action.CLAIM)).isEqualTo("MERGE_CONFLICT");
  }

  @Test
  void aWriteThatTheEngineRetriesIsRecordedWithItsNewTransaction() {
    merge.runUntil(Action.COMMIT).die();
    merge.transaction = cluster.begin(TARGET);

    assertThat(merge.runFrom(Action.CLAIM)).isEqualTo("written");
    assertThat(merge.protocol().record().number(StepField.TRANSACTION_ID))
        .isEqualTo(merge.transaction.id());
  }

  @Test
  void anAbortedWriteOfAnotherStopsNothing() {
    merge.runUntil(Action.BEGIN);
    cluster.begin(TARGET).end(TransactionState.ABORTED);

    assertThat(merge.runFrom(Action.BEGIN)).isEqualTo("written");
  }

  @Test
  void duplicatesFromAnOverlapAreNotRecordedAsDone() {
    merge.findsDuplicates = true;
    merge.runUntil(Action.COMMIT);
    cluster.commitTo(TARGET);

    assertThat(merge.runFrom(Action.COMMIT)).isEqualTo("MERGE_DUPLICATE_WRITTEN");
    assertThat(rerun()).isEqualTo("written");
  }

  @Test
  void inOneSessionTheSameBatchIsARetryAndAnotherIsTheNextStep() {
    merge.run();
    assertThat(merge.nextInSameSession().run()).isEqualTo("skipped");

    MergeAttempt next = merge.nextInSameSession();
    next.batch = 2;
    assertThat(next.run()).isEqualTo("written");
    assertThat(next.protocol().record().step()).isEqualTo("merge db.tgt#2");
  }

  @Test
  void aTokenIsNotUsedForAnotherBatch() {
    merge.run();
    MergeAttempt other = new MergeAttempt(cluster);
    other.batch = 2;

    assertThat(other.run()).isEqualTo("MERGE_STEP_CHANGED");
  }

  @Test
  void aPruningMayFindNothingAndMindsNoOtherWriter() {
    merge.runUntil(Action.FINISH);
    cluster.commitTo(EVENTS);
    merge.protocol().expect(new Write(Write.Kind.PRUNING, EVENTS, false));
    FakeCluster.Txn pruning = cluster.begin(EVENTS);
    merge.protocol().claim(pruning);
    pruning.end(TransactionState.FORGOTTEN);

    assertThat(merge.runFrom(Action.CONFIRM)).isEqualTo("written");
  }

  @ParameterizedTest
  @CsvSource({"OPEN, WATCH", "WATCH, COMPARE", "COMPARE, BEGIN", "BEGIN, CLAIM", "CONFIRM, FINISH"})
  void noStateCanBeLeftOut(Action leftOut, Action next) {
    merge.runUntil(leftOut);

    assertThatThrownBy(() -> merge.runFrom(next)).isInstanceOf(IllegalStateException.class);
  }

  private String rerun() {
    return new MergeAttempt(cluster).run();
  }
}
