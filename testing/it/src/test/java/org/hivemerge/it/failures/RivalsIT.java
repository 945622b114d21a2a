package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.Paused;
import org.hivemerge.it.RerunTest;
import org.hivemerge.ledger.files.Ledger;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A rival acts at the worst moment. */
class RivalsIT extends RerunTest {
  @Test
  @Tag("core")
  @Tag("exhaustive")
  void aMergeThatWaitedForALockNamesItsHolderAndKeepsItsUpdate() throws Exception {
    createTarget(ID_NAME + ", note STRING, row_hash BIGINT");
    sql("INSERT INTO tgt VALUES (1, 'a', 'old', row_hash(1, 'a'))");
    stage(ID_NAME, "1|b");
    options.putAll(parse("scd=1", "ignore=note"));
    try (HiveSession rival = newSession()) {
      Paused<?> update =
          new Paused<>(
              rival, Point.BEFORE_COMMIT, "UPDATE", () -> rival.run("UPDATE tgt SET note = 'new'"));
      try (HiveSession second = newSession()) {
        sql("SET hive.lock.sleep.between.retries=1s");
        Future<List<String>> merging = Paused.inBackground(this::mergeAloud);
        Paused.await(() -> merging.isDone() || aWriteWaits(second));

        update.resume();
        assertThat(Paused.result(merging))
            .anyMatch(
                line ->
                    line.matches(
                        ".*wait for a lock of transaction (\\d+) \\(user .*ABORT TRANSACTIONS \\1\\."))
            .anyMatch(line -> line.contains("MERGE_CONFLICT"));
      }
    }
    assertThat(target("name, note")).containsExactly("a|new");
  }

  @Test
  @Tag("exhaustive")
  void aHolderThatHasOutlivedItsTimeoutIsNotWaitedFor() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    stage(ID_NAME, "1|b");
    try (HiveSession silent = newSession()) {
      Paused<?> update =
          new Paused<>(
              silent, Point.STARTED, "UPDATE", () -> silent.run("UPDATE tgt SET name = 'r'"));
      Thread.sleep(2000);
      sql("SET hive.txn.timeout=1s");
      // A merge that waits after all would wait for over an hour.
      Future<String> refusal = Paused.inBackground(() -> failure(() -> merge("scd=1")));
      assertThat(Paused.result(refusal))
          .contains("MERGE_CONFLICT", "is locked by transaction", "ABORT TRANSACTIONS");
      update.resume();
    }
  }

  @Test
  @Tag("core")
  @Tag("exhaustive")
  void theMemoryThatARivalHasJustMadeIsNotDropped() throws Exception {
    String columns = ID_NAME + ", row_hash BIGINT";
    createTarget(columns);
    options.putAll(parse("scd=1", "sequence=seq"));
    stage(ID_NAME + ", seq INT", "1|a|5");
    merge();
    sql("DROP TABLE tgt");
    createTarget(columns);
    sql("CREATE VIEW other AS SELECT id, 'b' AS name, 9 AS seq FROM src");
    Interruption rival =
        () -> {
          try (HiveSession second = newSession()) {
            merge(second, "source=other");
          }
        };
    assertThat(failure(() -> mergeInterrupted("hive_merge.remember_1", rival)))
        .contains("MERGE_CONFLICT");
    assertWritesNothing("1|0|0|0|1|0|0|0");
    assertThat(target("name")).containsExactly("b");
  }

  @Test
  @Tag("exhaustive")
  void anAbortThatIsCleanedDuringAMergeIsNoRival() throws Exception {
    createTarget(ID_NAME + ", note STRING, row_hash BIGINT");
    stage(ID_NAME, "1|a");
    sql("INSERT INTO tgt (id) VALUES (7)");
    Fault.FAIL.inject(session, Point.STARTED, "INSERT");
    assertThat(failure(() -> sql("INSERT INTO tgt (id) VALUES (8)"))).contains("injected fault");
    mergeInterrupted(
        "hive_merge.apply", () -> Fault.CLEAN_ABORTS.happen(hive), "scd=1", "ignore=note");
    assertThat(target("id")).containsExactlyInAnyOrder("1", "7");
  }

  /** Whoever can write a ledger can name any transaction in it. */
  @Test
  @EnabledIfSystemProperty(
      named = "hive.release",
      matches = "HIVE4",
      disabledReason = "Hive 3 has no read-only transactions")
  void lookingUpAStepDoesNotAbortAReader() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME);
    try (HiveSession reader = newSession()) {
      reader.run("SET hive.txn.readonly.enabled=true");
      List<String> before =
          sql("SHOW TRANSACTIONS").stream().map(row -> row.split("\\|", 2)[0]).toList();
      Paused<?> reading =
          new Paused<>(reader, Point.STARTED, "SELECT", () -> reader.run("SELECT * FROM tgt"));
      String transaction =
          sql("SHOW TRANSACTIONS").stream()
              .filter(row -> row.contains("|OPEN|"))
              .map(row -> row.split("\\|", 2)[0])
              .filter(id -> !before.contains(id))
              .findFirst()
              .orElseThrow();
      new Ledger(ledger, new Configuration())
          .publish(
              StepRecord.blank("night", "load")
                  .with(StepField.KIND, StepKind.MERGE)
                  .with(StepField.TRANSACTION_ID, Long.parseLong(transaction))
                  .next(StepState.COMMITTING, Instant.now()));
      useLedger(session, "night");
      assertRefused(
          "MERGE_CONFLICT", List.of("still running in transaction " + transaction), "step=load");
      reading.resume();
    }
  }
}
