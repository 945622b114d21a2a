package org.hivemerge.core.plan;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.jspecify.annotations.Nullable;

/** The summary table's rows, added up: a total for each outcome, action and problem. */
public final class Findings {
  /** The finding that counts the source rows which the fetch step really got. */
  static final String FETCHED = "fetched";

  /** The finding that counts the written keys which turned out to have several open rows. */
  static final String DOUBLED = "doubled";

  private static final class Total {
    long keys;
    long sourceRows;
    BigDecimal hashSum = BigDecimal.ZERO;
    final SortedSet<String> examples = new TreeSet<>();
  }

  private final Map<String, Total> totals = new HashMap<>();

  /** The text by which work tables know an outcome, action or problem. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** Adds a row of the summary table. */
  public void add(
      String finding,
      long keys,
      long sourceRows,
      @Nullable String hashSum,
      @Nullable String... examples) {
    Total total = totals.computeIfAbsent(finding, unused -> new Total());
    total.keys += keys;
    total.sourceRows += sourceRows;
    if (hashSum != null) {
      total.hashSum = total.hashSum.add(new BigDecimal(hashSum));
    }
    for (String example : examples) {
      if (example != null) {
        total.examples.add(example);
      }
    }
  }

  /** Sets a record's counts and its batch's fingerprint. */
  public StepRecord countInto(StepRecord record) {
    return record
        .with(StepField.SOURCE_ROWS, sourceRows())
        .with(StepField.COPIES_COLLAPSED, sourceRows() - sourceKeys())
        .with(StepField.INSERTED, keys(Outcome.INSERT))
        .with(StepField.UPDATED, keys(Outcome.UPDATE))
        .with(StepField.UNCHANGED, keys(Outcome.UNCHANGED))
        .with(StepField.DELETED, keys(Outcome.DELETE))
        .with(StepField.FINGERPRINT, fingerprint());
  }

  /**
   * A digest of the batch's distinct rows, in any order and whatever the target holds. A batch that
   * no target would take has none.
   */
  public @Nullable String fingerprint() {
    List<Enum<?>> verdicts = new ArrayList<>(Arrays.asList(Outcome.values()));
    for (Problem problem : Problem.values()) {
      if (problem.isOfBatchAlone() && keys(problem) > 0) {
        return null;
      }
      verdicts.add(problem);
    }
    long keys = 0;
    BigDecimal hashSum = BigDecimal.ZERO;
    for (Enum<?> verdict : verdicts) {
      keys += keys(verdict);
      hashSum = hashSum.add(total(label(verdict)).hashSum);
    }
    return Digest.of(keys + " " + hashSum.toBigInteger());
  }

  /** How many keys have this outcome, action or problem. */
  long keys(Enum<?> finding) {
    return keys(label(finding));
  }

  long keys(String finding) {
    return total(finding).keys;
  }

  /** How many source rows those keys have. */
  long sourceRows(Enum<?> finding) {
    return total(label(finding)).sourceRows;
  }

  SortedSet<String> examples(Enum<?> finding) {
    return examples(label(finding));
  }

  SortedSet<String> examples(String finding) {
    return Collections.unmodifiableSortedSet(total(finding).examples);
  }

  long sourceRows() {
    long rows = 0;
    for (Outcome outcome : Outcome.values()) {
      rows += sourceRows(outcome);
    }
    return rows;
  }

  long sourceKeys() {
    return changedKeys() + keys(Outcome.UNCHANGED);
  }

  long changedKeys() {
    return keys(Outcome.INSERT) + keys(Outcome.UPDATE) + keys(Outcome.DELETE);
  }

  /** Tells whether the second read of the source gave the very rows that the first one judged. */
  boolean fetchedWhatWasJudged() {
    Total judged = total(label(Edit.Action.ADD));
    Total fetched = total(FETCHED);
    return judged.keys == fetched.keys && judged.hashSum.compareTo(fetched.hashSum) == 0;
  }

  private Total total(String finding) {
    return totals.getOrDefault(finding, new Total());
  }
}
