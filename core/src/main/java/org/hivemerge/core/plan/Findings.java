package org.hivemerge.core.plan;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Outcome;
import org.jspecify.annotations.Nullable;

/** The summary table's rows, added up: a total for each outcome, action and problem. */
public final class Findings {
  /** The finding that counts the source rows which the fetch step really got. */
  static final String FETCHED = "fetched";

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

  /** How many keys have this outcome, action or problem. */
  long keys(Enum<?> finding) {
    return total(label(finding)).keys;
  }

  /** How many source rows those keys have. */
  long sourceRows(Enum<?> finding) {
    return total(label(finding)).sourceRows;
  }

  SortedSet<String> examples(Enum<?> finding) {
    return Collections.unmodifiableSortedSet(total(label(finding)).examples);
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
