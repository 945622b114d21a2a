package org.hivemerge.core.plan;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Problem;
import org.jspecify.annotations.Nullable;

/**
 * The summary table's rows, added up: a total for each outcome, action, kind of join and problem.
 */
public final class Findings {
  /** The finding that counts the source rows which the fetch statement really got. */
  static final String FETCHED = "fetched";

  /** The finding that counts the written keys which turned out to have several open rows. */
  static final String DOUBLED = "doubled";

  /**
   * The findings of keys that a snapshot lacks: those that it deletes, and those that it need not.
   */
  static final String ABSENT = "absent";

  private static final String SPARED = "spared";

  /** The finding of keys that a snapshot lacks, and that stay because of a later change. */
  public static final String OUTLIVED = "outlived";

  /** The finding that each task of the judge statement gives, even for an empty batch. */
  public static final String JUDGED = "judged";

  /** The finding that each count of an erasure or a rehash gives. */
  static final String COUNTED = "counted";

  /** The finding whose examples name the partitions of the changed keys' source rows. */
  public static final String NEW_PARTITION = "new_partition";

  /** The finding of erased keys, whose rows are left out. */
  public static final String SUPPRESSED = "suppressed";

  /** The finding whose examples name the partitions that hold changed keys. */
  public static final String PARTITION = "partition";

  /** A longer list would cost the metastore more than it saves. */
  static final int MOST_PARTITIONS = 200;

  private static final int MOST_EXAMPLES = 6;

  /** Ten times what Hive writes in one statement by default. */
  private static final int MOST_NEW_PARTITIONS = 10_000;

  /** Stands between a key and its unfinished batch in an example. */
  public static final String FROM_BATCH = " (from ";

  /** A row of the summary table, or the sum of several. Its reader fills it in. */
  public static final class Total {
    public long keys;
    public long sourceRows;

    /** The source rows without their copies. Of fetched rows, their partitions. */
    public long events;

    /** The keys that a snapshot covers. */
    public long covered;

    public BigDecimal hashSum = BigDecimal.ZERO;
    public final NavigableSet<String> examples = new TreeSet<>();

    /** Adds a key or an edit. */
    public void count(@Nullable Long hash) {
      keys++;
      hashSum = hash == null ? hashSum : hashSum.add(BigDecimal.valueOf(hash));
    }
  }

  private final Map<String, Total> totals = new HashMap<>();

  /** The text by which work tables know an outcome, action or problem. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static String ofOutcome(Outcome outcome, boolean inSource) {
    if (inSource) {
      return label(outcome);
    }
    return outcome == Outcome.UNCHANGED ? SPARED : ABSENT;
  }

  /** The total to which a row of the summary table is to be added. */
  public Total total(String finding) {
    return totals.computeIfAbsent(finding, unused -> new Total());
  }

  /**
   * Keeps the first few in their order, and the last, so that all of them may come in any order.
   */
  public void addExample(String finding, String example) {
    NavigableSet<String> examples = total(finding).examples;
    examples.add(example);
    if (examples.size() > mostExamples(finding)) {
      examples.remove(examples.lower(examples.last()));
    }
  }

  public Map<String, Total> totals() {
    return Collections.unmodifiableMap(totals);
  }

  /** Sets a record's counts and its batch's fingerprint. */
  public StepRecord countInto(StepRecord record) {
    long suppressed = found(SUPPRESSED).sourceRows;
    return record
        .with(StepField.SOURCE_ROWS, ofOutcomes(total -> total.sourceRows) + suppressed)
        .with(StepField.COPIES_COLLAPSED, copies())
        .with(StepField.INSERTED, keys(Outcome.INSERT))
        .with(StepField.UPDATED, keys(Outcome.UPDATE))
        .with(StepField.UNCHANGED, keys(Outcome.UNCHANGED))
        .with(StepField.DELETED, keys(Outcome.DELETE) + keys(ABSENT))
        .with(StepField.SUPPRESSED, suppressed)
        .with(StepField.FINGERPRINT, fingerprint());
  }

  /**
   * A digest of the batch's distinct rows, in any order and whatever the target holds. A batch that
   * no target would take has none.
   */
  public @Nullable String fingerprint() {
    List<String> verdicts = Sql.each(Arrays.asList(Outcome.values()), Findings::label);
    verdicts.add(SUPPRESSED);
    for (Problem problem : Problem.values()) {
      if (problem.isOfBatchAlone() && keys(problem) > 0) {
        return null;
      }
      verdicts.add(label(problem));
    }
    long events = 0;
    BigDecimal hashSum = BigDecimal.ZERO;
    for (String verdict : verdicts) {
      events += found(verdict).events;
      hashSum = hashSum.add(found(verdict).hashSum);
    }
    return Digest.of(events + " " + hashSum.toBigInteger());
  }

  /** Tells whether the summary has a row of this finding. */
  boolean has(String finding) {
    return totals.containsKey(finding);
  }

  /** How many keys have this outcome, action or problem. */
  long keys(Enum<?> finding) {
    return keys(label(finding));
  }

  long keys(String finding) {
    return found(finding).keys;
  }

  /** How many source rows those keys have. */
  long sourceRows(Enum<?> finding) {
    return found(label(finding)).sourceRows;
  }

  SortedSet<String> examples(Enum<?> finding) {
    return examples(label(finding));
  }

  SortedSet<String> examples(String finding) {
    return Collections.unmodifiableSortedSet(found(finding).examples);
  }

  /** How many source rows repeat another. */
  long copies() {
    return ofOutcomes(total -> total.sourceRows - total.events);
  }

  /** Tells whether a row to fetch may be among them. */
  boolean fetchMeetsCopies() {
    Total unchanged = found(label(Outcome.UNCHANGED));
    return copies() > unchanged.sourceRows - unchanged.events;
  }

  /** Tells whether the write has an UPDATE, for which Hive reads whole stored rows. */
  boolean updatesRows() {
    return keys(Edit.Action.CLOSE) + keys(Edit.Action.REOPEN) > 0;
  }

  long changedKeys() {
    return keys(Outcome.INSERT) + keys(Outcome.UPDATE) + keys(Outcome.DELETE) + keys(ABSENT);
  }

  long coveredKeys() {
    return totals.values().stream().mapToLong(total -> total.covered).sum();
  }

  /** At most how many partitions the fetched rows go to, or 0 if they were not counted. */
  long fetchedPartitions() {
    return found(FETCHED).events;
  }

  /** Tells whether the second read gave the very rows that the first one judged. */
  boolean fetchedWhatWasJudged() {
    Total added = found(label(Edit.Action.ADD));
    Total copied = found(label(Edit.Action.COPY));
    Total fetched = found(FETCHED);
    return added.keys + copied.keys == fetched.keys
        && added.hashSum.add(copied.hashSum).compareTo(fetched.hashSum) == 0;
  }

  private long ofOutcomes(ToLongFunction<Total> count) {
    return Arrays.stream(Outcome.values())
        .map(outcome -> found(label(outcome)))
        .mapToLong(count)
        .sum();
  }

  private Total found(String finding) {
    return totals.getOrDefault(finding, new Total());
  }

  private static int mostExamples(String finding) {
    if (finding.equals(NEW_PARTITION)) {
      return MOST_NEW_PARTITIONS;
    }
    return finding.equals(PARTITION) ? MOST_PARTITIONS + 1 : MOST_EXAMPLES;
  }
}
