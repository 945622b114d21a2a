package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.Change;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A client goes on after an error, as Beeline does with --force. */
class ForcedScriptsIT extends RerunTest {
  private static final String UNFINISHED = "MERGE_CONFLICT: The script's line hive_merge.";

  @Test
  @Tag("core")
  void aMergeThatLostAStatementIsNotDone() throws Exception {
    Change change = new Change(this, 1);
    useLedger(session, "night");
    takeNoTableAsTiny();
    for (String statement : List.of("compare", "inspect", "fetch")) {
      assertThat(runForced("merge.hql", "hive_merge." + statement + "}"))
          .anyMatch(answer -> answer.contains(UNFINISHED + statement))
          .noneMatch(answer -> answer.matches("[\\d|]+"));
    }
    // Hive moves the files of each table of one statement in turn.
    Interruption halfMoved =
        () ->
            sql(
                "TRUNCATE TABLE "
                    + sql("SHOW TABLES").stream()
                        .filter(name -> name.endsWith("_edits"))
                        .findAny()
                        .orElseThrow());
    assertThat(failure(() -> mergeInterrupted("enter_remember", halfMoved)))
        .contains(UNFINISHED + "fetch");
    assertThat(asOperator("SELECT state, code FROM merge_steps"))
        .containsExactly("refused|MERGE_CONFLICT");
    assertThat(merge()).isEqualTo(Change.COUNTS);
    change.assertMade();
  }

  @Test
  void theLastLineFailsUnlessAllPhasesRan() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    stage(ID_NAME, "1|a");

    assertThat(runForced("merge.hql", "enter_prune", "scd=1"))
        .last()
        .asString()
        .contains("out of turn");
    assertThat(runForced("erase.hql", "enter_suppress", "scd=1", "dry_run=true"))
        .last()
        .asString()
        .contains("out of turn");
  }

  @Test
  void anAbortThatHiveHasForgottenIsNoCommit() throws Exception {
    Change change = new Change(this, 1);
    useLedger(session, "night");
    Fault.FAIL.inject(session, Fault.Point.STARTED, "MERGE");
    setOptions();
    List<String> statements = HqlScript.statements(Servers.script("merge.hql"));
    assertThat(failure(() -> session.runAll(statements))).contains("injected fault");
    Fault.CLEAN_ABORTS.happen(hive);
    assertThat(failure(() -> sql("SELECT merge_phase('prune')"))).contains("did not commit");
    change.assertNotMade();
  }

  @Test
  void anErasureOrARehashThatCountedNothingDoesNotReportSuccess() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    stage(ID_NAME, "1|a");
    for (String script : List.of("erase.hql", "readmit.hql", "rehash.hql")) {
      assertThat(runForced(script, "hive_merge.compare}", "scd=1"))
          .anyMatch(answer -> answer.contains(UNFINISHED + "compare"))
          .noneMatch(answer -> answer.matches("[\\d|]+"));
    }
  }

  @Test
  @Tag("exhaustive")
  void noEventIsDroppedWithoutItsBoundAndTheRerunDropsThem() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq"));
    Path rows = stage(ID_NAME + ", seq INT", "1|a|1");
    merge();
    write(rows, "2|a|9");
    options.put("oldest_event", "5");
    useLedger(session, "night");
    assertThat(runForced("merge.hql", "hive_merge.prune_1"))
        .anyMatch(
            answer ->
                answer.contains(UNFINISHED + "prune_1") && answer.contains("tgt has committed"));
    assertThat(runForced("merge.hql", "hive_merge.prune}"))
        .anyMatch(answer -> answer.contains("did not commit"));
    assertThat(sql("SELECT event_order FROM tgt__events")).hasSize(2);
    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");
    assertThat(sql("SELECT event_order FROM tgt__events")).containsExactly("P50019.");
  }
}
