package org.hivemerge.core.findings;

import java.math.BigDecimal;
import java.util.stream.Stream;
import org.hivemerge.core.timeline.Finding;

/** Builds findings as a summary table would give them. */
public final class Summaries {
  private Summaries() {}

  /** Each key has one event. */
  public static Findings add(
      Findings findings,
      Finding finding,
      long keys,
      long sourceRows,
      long hashSum,
      String... examples) {
    Stream.of(examples).forEach(example -> findings.addExample(finding, example));
    return findings.add(finding, new Total(keys, sourceRows, keys, 0, BigDecimal.valueOf(hashSum)));
  }

  /** One key with one source row for each. */
  public static Findings oneOfEach(Finding... each) {
    Findings findings = new Findings();
    Stream.of(each).forEach(finding -> add(findings, finding, 1, 1, 0));
    return findings;
  }
}
