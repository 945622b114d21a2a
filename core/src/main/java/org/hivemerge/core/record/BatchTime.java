package org.hivemerge.core.record;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.JobEntry.Kind;
import org.hivemerge.core.record.JobEntry.State;
import org.hivemerge.core.timeline.SequenceOrder;

/** When a batch takes effect, and the rule that tells an old batch by the recorded ones. */
public final class BatchTime {
  private static final String WHOLE_TABLE = "all";

  /** Only places on one clock can be compared. */
  private final String clock;

  /**
   * The time of each of the batch's extracts, by its {@link SequenceOrder}. Most batches are a
   * single one.
   */
  final NavigableMap<String, String> extracts;

  private final MergeOptions options;

  private BatchTime(String clock, Map<String, String> extracts, MergeOptions options) {
    this.clock = clock;
    this.extracts = new TreeMap<>(extracts);
    this.options = options;
  }

  /** Takes the plain value of a time or an integer. */
  public static BatchTime at(Object time, MergeOptions options) {
    return ofExtracts(Collections.singleton(time), options);
  }

  /** Takes at least one such value. */
  public static BatchTime ofExtracts(Collection<Object> times, MergeOptions options) {
    Map<String, String> byPlace = new HashMap<>();
    times.forEach(time -> byPlace.put(SequenceOrder.before(time), AsOf.textOf(time)));
    return new BatchTime(
        times.iterator().next() instanceof BigDecimal ? "number" : "time", byPlace, options);
  }

  /** For the last extract of a type 1 stack, of which only the order is known. */
  public static BatchTime ofOrder(String order, String clock, MergeOptions options) {
    return new BatchTime(clock, Collections.singletonMap(order, ""), options);
  }

  /** The jobs that can make a later batch an old one. */
  static Set<JobEntry> latestOfEachScope(List<JobEntry> jobs) {
    Map<String, JobEntry> latest = new HashMap<>();
    for (JobEntry job : jobs) {
      if (job.isDatedMerge()) {
        latest.merge(
            job.get(Field.CLOCK) + job.get(Field.SCOPE) + job.get(Field.IS_UNDATED),
            job,
            BinaryOperator.maxBy(Comparator.comparing(each -> each.get(Field.PLACE))));
      }
    }
    return new HashSet<>(latest.values());
  }

  public JobEntry markOn(JobEntry job) {
    return job.with(Field.AS_OF, this)
        .with(Field.CLOCK, clock)
        .with(Field.PLACE, extracts.lastKey())
        .withFlag(Field.IS_UNDATED, isUndated())
        .with(Field.SCOPE, scope());
  }

  /** Tells whether a recorded merge has said what holds after this batch's time. */
  public boolean isOvertakenBy(JobEntry merge) {
    String place = merge.get(Field.PLACE);
    return merge.isDatedMerge()
        && isComparableWith(merge)
        && place.compareTo(extracts.firstKey()) > 0
        && !extracts.containsKey(place)
        && overlaps(merge);
  }

  /** Two merges that both took effect "now" differ only by their servers' clocks. */
  boolean isComparableWith(JobEntry merge) {
    return merge.get(Field.CLOCK).equals(clock)
        && !(isUndated() && !merge.get(Field.IS_UNDATED).isEmpty());
  }

  /** Takes back a merge of this time or a later one, and so completes a rollback to such a time. */
  public JobEntry undoing(JobEntry job) {
    if (!job.get(Field.CLOCK).equals(clock)
        || job.get(Field.PLACE).compareTo(extracts.firstKey()) < 0) {
      return job;
    }
    if (job.is(Kind.ROLLBACK) && job.is(State.STARTED)) {
      return job.done();
    }
    return job.isDatedMerge() ? job.in(State.UNDONE) : job;
  }

  @Override
  public String toString() {
    return extracts.lastEntry().getValue();
  }

  /** The reverse of {@link AsOf#textOf}, as far as a place. */
  static String placeOf(String text) {
    return SequenceOrder.before(AsOf.parse(Option.AS_OF, text).value());
  }

  private boolean isUndated() {
    return options.asOf().isDefault() && !options.isStack();
  }

  /** Only snapshots of two different scopes are sure to leave each other's rows alone. */
  boolean overlaps(JobEntry merge) {
    String other = merge.get(Field.SCOPE);
    return other.equals(scope())
        || Stream.of(other, scope()).anyMatch(each -> each.isEmpty() || each.equals(WHOLE_TABLE));
  }

  /** Tells whether a merge has said what holds of every key in this batch's scope. */
  boolean isCoveredBy(JobEntry merge) {
    String other = merge.get(Field.SCOPE);
    return (other.equals(scope()) || other.equals(WHOLE_TABLE))
        && merge.get(Field.IS_PARTIAL).isEmpty()
        && !merge.is(State.STARTED);
  }

  /** It is empty for an increment. A predicate can hold values, so its digest stands for it. */
  private String scope() {
    String predicate = options.text(Option.SCOPE);
    if (predicate != null) {
      return Digest.of(predicate);
    }
    return options.isSnapshot() ? WHOLE_TABLE : "";
  }
}
