package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.plan.Plans.add;

import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class FindingsTest {
  @Test
  void theFingerprintDependsOnTheBatchAndNotOnTheTarget() {
    String first = fingerprint("insert", 2, "30");

    Findings later = new Findings();
    add(later, "unchanged", 1, 5, "10");
    add(later, "stale", 1, 1, "20");
    add(later, "add", 1, 1, "99");

    assertThat(later.fingerprint()).isEqualTo(first);
    assertThat(fingerprint("insert", 2, "31")).isNotEqualTo(first);
    assertThat(fingerprint("insert", 3, "30")).isNotEqualTo(first);
    assertThat(fingerprint("duplicate_key", 2, "30")).isNull();
  }

  private static String fingerprint(String finding, long keys, String hashSum) {
    Findings findings = new Findings();
    add(findings, finding, keys, keys, hashSum);
    return findings.fingerprint();
  }

  @Property(tries = 200, seed = "1")
  void examplesDoNotDependOnHowTasksShareThem(
      @ForAll List<@AlphaChars @StringLength(max = 2) String> examples,
      @ForAll @IntRange(min = 1, max = 4) int tasks) {
    Findings alone = new Findings();
    examples.forEach(example -> alone.addExample("null_key", example));
    Findings gathered = new Findings();
    for (int task = 0; task < tasks; task++) {
      Findings share = new Findings();
      for (int i = task; i < examples.size(); i += tasks) {
        share.addExample("null_key", examples.get(i));
      }
      share.examples("null_key").forEach(example -> gathered.addExample("null_key", example));
    }

    assertThat(gathered.examples("null_key"))
        .isEqualTo(alone.examples("null_key"))
        .hasSize(Math.min(6, Set.copyOf(examples).size()));
  }
}
