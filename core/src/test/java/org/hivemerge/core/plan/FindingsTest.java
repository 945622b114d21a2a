package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.plan.Plans.add;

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
}
