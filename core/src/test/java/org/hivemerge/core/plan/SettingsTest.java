package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.plan.Plans.add;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String SEMIJOIN = "hive.tez.dynamic.semijoin.reduction";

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
            "key=id,code",
            Map.of(),
            server);
    Findings closing = add(add(new Findings(), "delete", 1, 1, null), "close", 1, 1, null);

    Phase write = plan.apply(closing, "true", "true", "disturbed");

    for (Phase phase : new Phase[] {plan.judge(), write}) {
      assertThat(phase.settings()).containsEntry(Settings.FILTER_CACHE, "0");
      assertThat(phase.settings().get(SEMIJOIN)).isEqualTo(filters ? null : "false");
    }
    assertThat(write.statements().get(Step.APPLY).contains("row_hash128(t.`id`) ="))
        .isEqualTo(digests);
  }
}
