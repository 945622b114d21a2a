package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hivemerge.core.findings.Summaries.add;

import java.util.List;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.hive.scripts.PhaseChain;
import org.hivemerge.hive.scripts.Script;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhaseChainTest {
  private static final String SOURCE = "id int; name string";
  private static final String TARGET = SOURCE + "; row_hash bigint; valid_from date; valid_to date";

  @Test
  void hashesPartitionColumnsFirstAndThenInTheTargetsOrder() {
    assertThat(
            HiveWarehouse.lastOf(
                new HiveWarehouse(
                        TARGET + "; city string PARTITION", "NAME string; city string; id int", "")
                    .compare()))
        .contains(
            "row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`)");
  }

  @Test
  void aWrittenPlanRunsUnderTheSettingsOfItsOwnStatements() {
    HiveWarehouse warehouse = new HiveWarehouse(TARGET, SOURCE, "key=id,name");
    PretendedSession session =
        new PretendedSession(warehouse, Transcript.findingsOf(warehouse.merge()));
    session.writtenPlan = warehouse.merge().fingerprint();
    new PhaseChain(Script.MERGE, session).job.open();

    for (String phase : List.of("gather", "compare", "fetch", "apply")) {
      assertThat(new PhaseChain(Script.MERGE, session).follow("USE db").settings())
          .as(phase)
          .containsEntry("hive.io.sarg.cache.max.weight.mb", "0")
          .containsEntry("hive.tez.dynamic.semijoin.reduction", "false");
      assertThat(PhaseChain.phaseIn(session.notes)).isEqualTo(phase);
    }
  }

  @Test
  void writesNothingForADryRunOrAnUnchangedBatch() {
    Findings unchanged = add(new Findings(), Outcome.UNCHANGED, 2, 3, 0);

    assertThat(
            List.of(
                merge("", unchanged),
                merge("dry_run=true", unchanged),
                merge("dry_run=true", twoNewKeys())))
        .noneMatch(sql -> sql.contains("MERGE INTO") || sql.contains("ADD COLUMNS"));
  }

  @ParameterizedTest
  @CsvSource({"1, 30", "3, 30", "2, 31"})
  void refusesASecondReadThatDiffersFromTheFirst(long rows, long hashSum) {
    assertThatThrownBy(() -> merge("", add(twoNewKeys(), Count.FETCHED, rows, rows, hashSum)))
        .hasMessageStartingWith("MERGE_CONFLICT: db.src changed");
  }

  @Test
  void refusesABadBatch() {
    assertThatThrownBy(() -> merge("", add(twoNewKeys(), Problem.DUPLICATE_KEY, 1, 2, 0, "7")))
        .hasMessageStartingWith("MERGE_DUPLICATE_KEY");
  }

  @Test
  void refusesToGoOnAfterAStatementThatLeftNoTrace() {
    PretendedSession session =
        new PretendedSession(new HiveWarehouse(TARGET, SOURCE, ""), new Findings());
    PhaseChain chain = new PhaseChain(Script.MERGE, session);
    chain.job.open();
    chain.follow("USE db");

    assertThatThrownBy(chain::requireReceipts)
        .hasMessageContaining("hive_merge.compare_1 did not finish");
    session.workTables.add(HiveWarehouse.WORK.summary());
    assertThatThrownBy(chain::requireReceipts)
        .hasMessageContaining("hive_merge.compare did not finish");
  }

  private static Findings twoNewKeys() {
    return add(add(new Findings(), Outcome.INSERT, 2, 2, 0), EditKind.ADD, 2, 2, 30);
  }

  private static String merge(String options, Findings findings) {
    return new Transcript(new HiveWarehouse(TARGET, SOURCE, options)).of(Script.MERGE, findings);
  }
}
