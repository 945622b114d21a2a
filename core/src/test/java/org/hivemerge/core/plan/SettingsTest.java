package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hivemerge.core.plan.Plans.add;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String SEMIJOIN = "hive.tez.dynamic.semijoin.reduction";

  @Test
  void everySettingThatAMergeChangesCanBePutBackAndNoOther() {
    MergePlan plan =
        Plans.plan("id int; a array<int>; row_hash bigint", "id int; a array<int>", "scd=1");
    Findings deleting = add(add(new Findings(), "delete", 1, 1, null), "remove", 1, 1, null);
    for (PhasePlan phase :
        List.of(
            plan.prepare(),
            plan.judge(Set.of()),
            plan.sample(deleting),
            plan.apply(deleting, "true", "true", "true"))) {
      assertThat(phase.settings().keySet()).allMatch(Settings::isChangeable);
    }
    assertThat(
            List.of(
                "hive.security.authenticator.manager",
                "javax.jdo.option.ConnectionPassword",
                "hive.exec.pre.hooks"))
        .noneMatch(Settings::isChangeable);
  }

  @Test
  void aLockedSettingIsWorkedAroundOrRefused() {
    Map<String, String> server = new HashMap<>();
    for (String name : List.of(Settings.ORC_FILTER, Settings.SWALLOWS_ERRORS)) {
      server.putAll(Map.of(name, "true", "locked." + name, ""));
    }
    MergePlan plan =
        Plans.plan(
            "id int; v string; row_hash bigint",
            "id int; v string",
            "scd=1 snapshot=true scope=v='a'",
            Map.of(),
            server);
    assertThat(plan.gather().statements().get(Slot.GATHER_STORED))
        .contains("row_hash(v='a') = row_hash(true)");
    assertThat(plan.gather().settings()).containsEntry(Settings.VECTORIZATION, "false");
    server.putAll(Map.of(Settings.VECTORIZATION, "true", "locked." + Settings.VECTORIZATION, ""));
    assertThatThrownBy(plan::prepare)
        .hasMessageContainingAll("MERGE_BAD_SERVER", Settings.SWALLOWS_ERRORS);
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
    Map<String, String> server =
        new HashMap<>(Map.of(Settings.FILTER_CACHE, cache, SEMIJOIN, "true"));
    if (cacheLocked) {
      server.put("locked." + Settings.FILTER_CACHE, "");
    }
    if (filtersLocked) {
      server.put("locked." + SEMIJOIN, "");
    }
    MergePlan plan =
        Plans.plan(
            "id int; code int; row_hash bigint; valid_from date; valid_to date",
            "id int; code int",
            "key=id",
            Map.of(),
            server);
    Findings closing = add(add(new Findings(), "delete", 1, 1, null), "close", 1, 1, null);

    PhasePlan write = plan.apply(closing, "true", "true", "disturbed");

    for (PhasePlan phase : new PhasePlan[] {plan.judge(Set.of()), write}) {
      assertThat(phase.settings()).containsEntry(Settings.FILTER_CACHE, "0");
      assertThat(phase.settings().get(SEMIJOIN)).isEqualTo(filters ? null : "false");
    }
    assertThat(write.statements().get(Slot.APPLY).contains("row_hash128(t.`id`) ="))
        .isEqualTo(digests);
  }
}
