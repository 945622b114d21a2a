package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hivemerge.core.findings.Summaries.oneOfEach;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.core.timeline.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String SEMIJOIN = "hive.tez.dynamic.semijoin.reduction";

  @Test
  void everySettingThatAMergeChangesCanBePutBackAndNoOther() {
    MergePlan plan =
        new HiveWarehouse("id int; a array<int>; row_hash bigint", "id int; a array<int>", "scd=1")
            .plan();
    Findings deleting = oneOfEach(Outcome.DELETE, Action.REMOVE);
    for (PhasePlan phase :
        List.of(
            plan.prepare(),
            plan.judge(Set.of(), ""),
            plan.inspect(deleting, true),
            plan.apply(deleting))) {
      assertThat(phase.settings().keySet()).allMatch(HiveSettings::isChangeable);
    }
    assertThat(
            List.of(
                "hive.security.authenticator.manager",
                "javax.jdo.option.ConnectionPassword",
                "hive.exec.pre.hooks"))
        .noneMatch(HiveSettings::isChangeable);
  }

  @Test
  void aLockedSettingIsWorkedAroundOrRefused() {
    HiveWarehouse server =
        new HiveWarehouse(
                "id int; v string; row_hash bigint",
                "id int; v string",
                "scd=1 snapshot=true scope=v='a'")
            .lock(HiveSettings.ORC_FILTER, "true")
            .lock(HiveSettings.SWALLOWS_ERRORS, "true");
    MergePlan plan = server.plan();
    assertThat(plan.gather().statements().get(Slot.GATHER_STORED))
        .contains("row_hash(v='a') = row_hash(true)");
    assertThat(plan.gather().settings()).containsEntry(HiveSettings.VECTORIZATION, "false");
    server.lock(HiveSettings.VECTORIZATION, "true");
    assertThatThrownBy(plan::prepare)
        .hasMessageContainingAll("MERGE_BAD_SERVER", HiveSettings.SWALLOWS_ERRORS);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      # MB of cache, it is locked, filters are locked on, filters wanted, joins by digest
      10, false, false, true,  false
      0,  true,  true,  true,  false
      10, true,  false, false, false
      10, true,  true,  false, true
      """)
  void neverLetsHiveCacheARangeOfKeys(
      String cache, boolean cacheLocked, boolean filtersLocked, boolean filters, boolean digests) {
    HiveWarehouse server =
        new HiveWarehouse(
            "id int; code int; row_hash bigint; valid_from date; valid_to date",
            "id int; code int",
            "");
    server.settings.putAll(Map.of(HiveSettings.FILTER_CACHE, cache, SEMIJOIN, "true"));
    if (cacheLocked) {
      server.locked.add(HiveSettings.FILTER_CACHE);
    }
    if (filtersLocked) {
      server.locked.add(SEMIJOIN);
    }
    MergePlan plan = server.plan();
    Findings closing = oneOfEach(Outcome.DELETE, Action.CLOSE);

    PhasePlan write = plan.apply(closing);

    for (PhasePlan phase : new PhasePlan[] {plan.judge(Set.of(), ""), write}) {
      assertThat(phase.settings()).containsEntry(HiveSettings.FILTER_CACHE, "0");
      assertThat(phase.settings().get(SEMIJOIN)).isEqualTo(filters ? null : "false");
    }
    assertThat(write.statements().get(Slot.APPLY).contains("row_hash128(t.`id`) ="))
        .isEqualTo(digests);
  }
}
