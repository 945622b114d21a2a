package org.hivemerge.core.findings;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.hivemerge.core.rules.Evidence;
import org.hivemerge.core.rules.Judge;
import org.hivemerge.core.rules.Judgement;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.Verdict;
import org.hivemerge.core.values.Losses;

/**
 * Gives keys their verdicts, and adds up what it finds. Each verdict depends on its key alone, so
 * any number of tasks can share a batch in any order.
 */
public final class BatchJudge {
  private static final String FROM_BATCH = " (from ";

  private final Findings findings = new Findings().add(Tally.JUDGED, Total.ofKeys(1));

  /** The end of an example of {@link Problem#UNFINISHED}, which names the batch and not the key. */
  public static String batchIn(String example) {
    return example.substring(example.lastIndexOf(FROM_BATCH));
  }

  /**
   * Returns what has to be written for the key.
   *
   * @param rewrites true if a version gets its end by being removed and copied
   */
  public <T> List<StagedEdit<T>> judge(Evidence<T> key, Judge<T> judge, boolean rewrites) {
    // No join finds a stored row with a NULL key, so a snapshot leaves it alone.
    if (!key.isInSource() && (!key.covered || key.unfitKey)) {
      return Collections.emptyList();
    }
    Judgement<T> judgement = judge.judge(key, findings::countInExtract);
    Verdict<T> verdict = judgement.verdict();
    Problem problem = verdict.problem();
    boolean isRejected = problem != null && judge.rejects(problem);
    // Which of a key's conflicting rows the judgement saw is chance, and a fingerprint must not
    // vary.
    count(
        key,
        verdict,
        isRejected ? 1 : judgement.events(),
        isRejected ? hash -> hash : judgement::checksum);
    if (key.erased) {
      return Collections.emptyList();
    }
    addExamples(key, verdict);

    List<StagedEdit<T>> staged = StagedEdit.of(verdict, judge.editsAnyVersion(), rewrites);
    if (problem != null && isRejected) {
      findings.add(Tally.REJECTED, new Total(1, key.sourceRows, 0, 0, BigDecimal.ZERO));
      staged.add(StagedEdit.rejection(problem));
      if (key.unfitKey) {
        findings.add(Tally.REJECTED_NULL_KEY, Total.ofKeys(1));
      }
    }
    for (StagedEdit<T> edit : staged) {
      count(edit);
      if (judge.numbersVersions() && edit.needsId()) {
        findings.add(Tally.NEW_ID, Total.ofKeys(1));
      }
    }
    return staged;
  }

  /** Counts an added row that has got its values along with its verdict. */
  public void countFetched(StagedEdit<?> edit) {
    findings.add(Tally.FETCHED, totalOf(edit));
  }

  public Findings findings() {
    return findings;
  }

  private <T> void count(
      Evidence<T> key, Verdict<T> verdict, long events, LongUnaryOperator checksum) {
    Long hash = key.leastHash;
    long covered = key.covered ? 1 : 0;
    findings.add(
        findingOf(key, verdict),
        hash == null
            ? new Total(1, 0, 0, covered, BigDecimal.ZERO)
            : new Total(
                1,
                key.sourceRows,
                events,
                covered,
                BigDecimal.valueOf(checksum.applyAsLong(hash))));
    if (hash == null
        && verdict.problem() == null
        && verdict.leavesKeyOpen(Objects.requireNonNull(key.versions))) {
      findings.add(Tally.OUTLIVED, Total.ofKeys(1));
    }
  }

  private static Total totalOf(StagedEdit<?> edit) {
    Long hash = edit.hash();
    return new Total(1, 0, 0, 0, BigDecimal.valueOf(hash == null ? 0 : hash));
  }

  private void count(StagedEdit<?> edit) {
    findings.add(edit.action(), totalOf(edit));
    StagedEdit.Joins joins = edit.joins();
    if (joins != null) {
      findings.add(joins, Total.ofKeys(1));
    }
  }

  private static Finding findingOf(Evidence<?> key, Verdict<?> verdict) {
    Problem problem = verdict.problem();
    if (key.erased) {
      return Tally.SUPPRESSED;
    }
    if (problem != null) {
      return problem;
    }
    if (key.isInSource()) {
      return verdict.outcome();
    }
    return verdict.outcome() == Outcome.UNCHANGED ? Tally.SPARED : Tally.ABSENT;
  }

  private void addExamples(Evidence<?> key, Verdict<?> verdict) {
    Problem problem = verdict.problem();
    if (problem == Problem.LOSSY_CAST) {
      for (String loss : Losses.split(Objects.requireNonNull(key.loss))) {
        findings.addExample(problem, loss + " at key " + key.shown.get());
        findings.addExample(Tally.LOSSY_COLUMN, Losses.columnIn(loss));
      }
      key.lossyColumns
          .get()
          .forEach(
              columns ->
                  Losses.split(columns)
                      .forEach(column -> findings.addExample(Tally.LOSSY_COLUMN, column)));
    } else if (problem != null) {
      String batch = verdict.unfinishedBatch();
      findings.addExample(
          problem, key.shown.get() + (batch == null ? "" : FROM_BATCH + batch + ")"));
    } else if (!verdict.edits().isEmpty()) {
      key.storedPartitions.get().forEach(name -> findings.addExample(Tally.PARTITION, name));
      key.sourcePartitions.get().forEach(name -> findings.addExample(Tally.NEW_PARTITION, name));
    }
  }
}
