package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hivemerge.core.findings.Summaries.add;

import java.util.List;
import java.util.Set;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergePlanTest {
  private static final String SOURCE = "id int; name string";
  private static final String TARGET = SOURCE + "; row_hash bigint; valid_from date; valid_to date";

  @Test
  void hashesPartitionColumnsFirstAndThenInTheTargetsOrder() {
    MergePlan plan =
        plan(TARGET + "; city string PARTITION", "NAME string; city string; id int", "");

    assertThat(plan.judge(Set.of(), "").statements().get(Slot.JUDGE))
        .contains(
            "row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`)");
  }

  @Test
  void aWrittenPlanGathersUnderTheMergesSettingsEvenIfNoKeyWasErased() {
    HiveWarehouse warehouse = new HiveWarehouse("id int; row_hash bigint", "id int", "scd=1");
    MergePlan running =
        new MergePlan(
            warehouse.options(),
            warehouse,
            warehouse.trust,
            warehouse,
            WorkTables.ofWrittenPlan("db"),
            null);

    assertThat(running.gather().settings()).containsEntry("hive.io.sarg.cache.max.weight.mb", "0");
  }

  @Test
  void writesNothingForADryRunOrAnUnchangedBatch() {
    Findings unchanged = new Findings();
    add(unchanged, Outcome.UNCHANGED, 2, 3, 0);

    for (MergePlan plan : List.of(plan(TARGET, SOURCE, ""), plan(TARGET, SOURCE, "dry_run=true"))) {
      assertThat(plan.fetch(unchanged).statements()).isEmpty();
      assertThat(plan.apply(unchanged).statements()).isEmpty();
    }
    MergePlan dryRun = plan(TARGET, SOURCE, "dry_run=true");
    assertThat(dryRun.fetch(twoNewKeys()).statements()).isEmpty();
    assertThat(dryRun.apply(twoNewKeys()).statements()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1, 30", "3, 30", "2, 31"})
  void refusesASecondReadThatDiffersFromTheFirst(long rows, long hashSum) {
    Findings findings = twoNewKeys();
    add(findings, Tally.FETCHED, rows, rows, hashSum);

    assertThatThrownBy(() -> plan(TARGET, SOURCE, "").sideTables().remember(findings, "monday"))
        .hasMessageStartingWith("MERGE_CONFLICT: db.src changed");
  }

  @Test
  void refusesABadBatchBeforeItCountsTheStoredRows() {
    MergePlan plan = plan(TARGET, SOURCE, "");
    Findings findings = add(twoNewKeys(), Problem.DUPLICATE_KEY, 1, 2, 0, "7");

    assertThatThrownBy(() -> plan.inspect(findings, true))
        .hasMessageStartingWith("MERGE_DUPLICATE_KEY");
  }

  private static Findings twoNewKeys() {
    Findings findings = new Findings();
    add(findings, Outcome.INSERT, 2, 2, 0);
    add(findings, Action.ADD, 2, 2, 30);
    return findings;
  }

  private static MergePlan plan(String target, String source, String options) {
    return new HiveWarehouse(target, source, options).plan();
  }
}
