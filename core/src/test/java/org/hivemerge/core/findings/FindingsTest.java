package org.hivemerge.core.findings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.findings.Summaries.add;

import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.junit.jupiter.api.Test;

class FindingsTest {
  @Test
  void theFingerprintDependsOnTheBatchAndNotOnTheTarget() {
    String first = fingerprint(Outcome.INSERT, 2, 30);

    Findings later = new Findings();
    add(later, Outcome.UNCHANGED, 1, 5, 10);
    add(later, Problem.STALE, 1, 1, 20);
    add(later, EditKind.ADD, 1, 1, 99);

    assertThat(later.fingerprint()).isEqualTo(first);
    assertThat(fingerprint(Outcome.INSERT, 2, 31)).isNotEqualTo(first);
    assertThat(fingerprint(Outcome.INSERT, 3, 30)).isNotEqualTo(first);
    assertThat(fingerprint(Problem.DUPLICATE_KEY, 2, 30)).isNull();
  }

  @Test
  void probesCountAmongTheStagedRows() {
    Findings findings = new Findings();
    add(findings, Outcome.UPDATE, 2, 2, 0);
    add(findings, EditKind.REMOVE, 2, 2, 0);
    add(findings, EditKind.COPY, 2, 2, 0);
    add(findings, EditKind.PROBE, 1, 1, 0);

    assertThat(findings.stagedRows()).isEqualTo(5);
  }

  private static String fingerprint(Finding finding, long keys, long hashSum) {
    Findings findings = new Findings();
    add(findings, finding, keys, keys, hashSum);
    return findings.fingerprint();
  }

  @Property(tries = 200, seed = "1")
  void examplesDoNotDependOnHowTasksShareThem(
      @ForAll List<@AlphaChars @StringLength(max = 2) String> examples,
      @ForAll @IntRange(min = 1, max = 4) int tasks) {
    Findings alone = new Findings();
    examples.forEach(example -> alone.addExample(Problem.NULL_KEY, example));
    Findings gathered = new Findings();
    for (int task = 0; task < tasks; task++) {
      Findings share = new Findings();
      for (int i = task; i < examples.size(); i += tasks) {
        share.addExample(Problem.NULL_KEY, examples.get(i));
      }
      share
          .examples(Problem.NULL_KEY)
          .forEach(example -> gathered.addExample(Problem.NULL_KEY, example));
    }

    assertThat(gathered.examples(Problem.NULL_KEY))
        .isEqualTo(alone.examples(Problem.NULL_KEY))
        .hasSize(Math.min(6, Set.copyOf(examples).size()));
  }

  @Test
  void aLabelNamesItsFinding() {
    assertThat(Findings.labelled("wrong_hash")).isEqualTo(StoredHash.WRONG_HASH);
    assertThat(Findings.labelled("add")).isEqualTo(EditKind.ADD);
    assertThat(Findings.labelled("ADD")).isNull();
  }
}
