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
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry.Field;
import org.hivemerge.core.record.JobEntry.Kind;
import org.hivemerge.core.record.JobEntry.State;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.values.PlainCasts;

/** When a batch takes effect, and the rule that tells an old batch by the recorded ones. */
public final class BatchTime {
  private static final String WHOLE_TABLE = "all";

  /** Only places on one clock can be compared. */
  private final String clock;

  /** The {@link SequenceOrder} of each of the batch's extracts. Most batches are a single one. */
  private final NavigableSet<String> places;

  private final String text;
  private final MergeOptions options;

  private BatchTime(String clock, Set<String> places, String text, MergeOptions options) {
    this.clock = clock;
    this.places = new TreeSet<>(places);
    this.text = text;
    this.options = options;
  }

  /** Takes the plain value of a time or an integer. */
  public static BatchTime at(Object time, MergeOptions options) {
    return ofExtracts(Collections.singleton(time), options);
  }

  /** Takes at least one such value. */
  public static BatchTime ofExtracts(Collection<Object> times, MergeOptions options) {
    NavigableMap<String, Object> byPlace = new TreeMap<>();
    times.forEach(time -> byPlace.put(SequenceOrder.before(time), time));
    Object last = byPlace.lastEntry().getValue();
    return new BatchTime(
        last instanceof BigDecimal ? "number" : "time", byPlace.keySet(), textOf(last), options);
  }

  /** For the last extract of a type 1 stack, of which only the order is known. */
  public static BatchTime ofOrder(String order, String clock, MergeOptions options) {
    return new BatchTime(clock, Collections.singleton(order), "", options);
  }

  /** The jobs that can make a later batch an old one. */
  static Set<JobEntry> latestOfEachScope(List<JobEntry> jobs) {
    Map<String, JobEntry> latest = new HashMap<>();
    for (JobEntry job : jobs) {
      if (isDatedMerge(job)) {
        latest.merge(
            job.get(Field.CLOCK) + job.get(Field.SCOPE) + job.get(Field.IS_UNDATED),
            job,
            BinaryOperator.maxBy(Comparator.comparing(each -> each.get(Field.PLACE))));
      }
    }
    return new HashSet<>(latest.values());
  }

  public JobEntry markOn(JobEntry job) {
    return job.with(Field.AS_OF, text)
        .with(Field.CLOCK, clock)
        .with(Field.PLACE, places.last())
        .with(Field.IS_UNDATED, isUndated() ? "true" : "")
        .with(Field.SCOPE, scope());
  }

  /** Tells whether a recorded merge has said what holds after this batch's time. */
  public boolean isOvertakenBy(JobEntry merge) {
    String place = merge.get(Field.PLACE);
    return isDatedMerge(merge)
        && merge.get(Field.CLOCK).equals(clock)
        && place.compareTo(places.first()) > 0
        && !places.contains(place)
        && overlaps(merge.get(Field.SCOPE))
        // Two merges that both took effect "now" differ only by their servers' clocks.
        && !(isUndated() && !merge.get(Field.IS_UNDATED).isEmpty());
  }

  /** Takes back a merge of this time or a later one, and so completes a rollback to such a time. */
  public JobEntry undoing(JobEntry job) {
    if (!job.get(Field.CLOCK).equals(clock) || job.get(Field.PLACE).compareTo(places.first()) < 0) {
      return job;
    }
    if (job.is(Kind.ROLLBACK) && job.is(State.STARTED)) {
      return job.in(State.DONE);
    }
    return isDatedMerge(job) ? job.in(State.UNDONE) : job;
  }

  @Override
  public String toString() {
    return text;
  }

  /** A plain value as an option would spell it. */
  static String textOf(Object time) {
    return PlainCasts.print(time).replaceFirst(" 00:00:00$", "");
  }

  private static boolean isDatedMerge(JobEntry job) {
    return job.is(Kind.MERGE) && job.isInForce() && !job.get(Field.PLACE).isEmpty();
  }

  private boolean isUndated() {
    return options.asOf().isDefault() && !options.isStack();
  }

  /** Only snapshots of two different scopes are sure to leave each other's rows alone. */
  private boolean overlaps(String other) {
    return other.equals(scope())
        || Stream.of(other, scope()).anyMatch(each -> each.isEmpty() || each.equals(WHOLE_TABLE));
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
