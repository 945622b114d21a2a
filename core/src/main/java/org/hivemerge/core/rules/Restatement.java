package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.timeline.WantedVersions;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * Puts old snapshots in their places in a key's history. Each holds until the next one, which has
 * seen every key. So the stored versions are right from there on, and no later day is needed.
 */
final class Restatement<T> {
  /** A stretch of time in which the key has the values of one stored row or one source row. */
  private static final class Stretch<T> {
    final Version<T> version;

    /** Null if the values are the batch's. */
    final @Nullable Version<T> stored;

    final @Nullable String event;

    Stretch(Version<T> version, @Nullable Version<T> stored, @Nullable String event) {
      this.version = version;
      this.stored = stored;
      this.event = event;
    }

    Stretch<T> during(@Nullable T from, @Nullable T to) {
      return new Stretch<>(
          new Version<>(version.hash(), from, to).withValues(version.values()), stored, event);
    }
  }

  private final StoredHistory<T> history;
  private final NavigableMap<T, Version<T>> stored;
  private final Set<Version<T>> outOfScope;
  private final Features<T> features;
  private final NavigableSet<T> recorded;
  private final CellRoles roles;

  /** Null is the end of an open version, and so comes last. */
  private final Comparator<@Nullable T> order;

  private final NavigableMap<T, Stretch<T>> stretches;

  /** Takes versions that have their starts, and do not overlap. */
  Restatement(
      List<Version<T>> versions,
      Set<Version<T>> outOfScope,
      Comparator<? super T> order,
      Features<T> features) {
    this.outOfScope = outOfScope;
    this.features = features;
    this.order = Comparator.nullsLast(order);
    recorded = features.recordedTimes;
    roles = features.cells;
    history = new StoredHistory<>(versions, order);
    stored = history.byStart();
    stretches = new TreeMap<>(order);
    stored.forEach((start, version) -> stretches.put(start, new Stretch<>(version, version, null)));
  }

  /** Takes the key's source rows by the orders of their extracts. */
  Decision<T> of(Extracts<T> extracts, Map<String, Event<T>> rows, Extracts.Coverage coverage) {
    boolean wasListed = false;
    for (int i = 0; i < extracts.size(); i++) {
      T time = extracts.time(i);
      T nextExtract = i + 1 < extracts.size() ? extracts.time(i + 1) : null;
      if (order.compare(time, nextExtract) == 0) {
        continue;
      }
      T until = earlier(nextExtract, recorded.higher(time));
      Event<T> row = rows.get(extracts.order(i));
      Version<T> held = history.holdingAt(time);
      boolean isCovered = held != null && !outOfScope.contains(held);
      if (isCovered || wasListed) {
        coverage.count(extracts.name(i), row == null && (isCovered || !recorded.contains(time)));
      }
      Problem problem = row == null && !isCovered ? null : place(row, time, until);
      if (problem != null) {
        return Decision.refused(problem);
      }
      wasListed = row != null && row.hash() != null && order.compare(until, nextExtract) == 0;
    }
    return decision();
  }

  /** Takes null for a snapshot that lacks the key. */
  private @Nullable Problem place(@Nullable Event<T> row, T time, @Nullable T until) {
    Version<T> held = history.holdingAt(time);
    Long hash = row == null ? null : row.hash();
    boolean changes = !Objects.equals(hash, held == null ? null : held.hash());
    T nextChange = held == null ? stored.higherKey(time) : held.to();
    // Whoever has last spoken of a row outside the scope may have done so again, and left no trace.
    boolean mayBeConfirmed =
        held != null
            && outOfScope.contains(held)
            && (features.meetsOtherScopes || order.compare(nextChange, until) > 0);
    if (changes && (order.compare(nextChange, until) < 0 || mayBeConfirmed)) {
      return Problem.CHANGED_BETWEEN_SNAPSHOTS;
    }
    if (held != null
        && order.compare(held.from(), features.firstFrom) == 0
        && (changes || recorded.higher(time) != null)) {
      return Problem.HIDDEN_ARRIVAL;
    }
    T end = earlier(nextChange, until);
    splitAt(time);
    if (end != null) {
      splitAt(end);
    }
    stretches.remove(time);
    if (row != null && hash != null) {
      stretches.put(
          time,
          new Stretch<>(
              new Version<>(hash, time, end).withValues(row.values()), null, row.order()));
    }
    return null;
  }

  private void splitAt(T time) {
    Map.Entry<T, Stretch<T>> last = stretches.lowerEntry(time);
    if (last != null && order.compare(last.getValue().version.to(), time) > 0) {
      Stretch<T> whole = last.getValue();
      stretches.put(last.getKey(), whole.during(last.getKey(), time));
      stretches.put(time, whole.during(time, whole.version.to()));
    }
  }

  private Decision<T> decision() {
    List<Stretch<T>> all = new ArrayList<>(stretches.values());
    Stretch<T> latest = all.isEmpty() ? null : all.get(all.size() - 1);
    if (latest != null
        && latest.stored != null
        && roles.include(CellRoles.OVERWRITE_ALL)
        && wasSeenAfter(stored.lastEntry().getValue(), latest)) {
      return Decision.refused(Problem.OVERWRITTEN_SINCE);
    }
    WantedVersions<T> wanted = new WantedVersions<>(history, roles, order);
    for (int first = 0, last = 0; last < all.size(); last++) {
      Stretch<T> end = all.get(last);
      if (last + 1 < all.size() && isContinuedBy(end, all.get(last + 1))) {
        continue;
      }
      if (end.stored != null
          && roles.include(CellRoles.OVERWRITE)
          && wasSeenAfter(end.stored, end)) {
        return Decision.refused(Problem.OVERWRITTEN_SINCE);
      }
      want(all.get(first), end, Objects.requireNonNull(latest), wanted);
      first = last + 1;
    }
    return wanted.decision(
        latest != null && latest.version.isOpen(),
        Collections.emptyList(),
        Collections.emptyList());
  }

  /** A version has the values of its first stretch, and the overwritten ones of its last. */
  private void want(
      Stretch<T> first, Stretch<T> last, Stretch<T> latest, WantedVersions<T> wanted) {
    T start = Objects.requireNonNull(first.version.from());
    boolean isArrival =
        first.stored == null && stretches.lowerKey(start) == null && !stored.containsKey(start);
    Cells values = roles.overwritten(first.version.values(), last.version.values());
    Version<T> version =
        first
            .during(isArrival ? earlier(features.firstFrom, start) : start, last.version.to())
            .version
            .withValues(roles.overwrittenEverywhere(values, latest.version.values()));
    if (!wanted.keep(version)) {
      wanted.add(
          first.stored == null ? Edit.add(version, first.event) : Edit.copy(first.stored, version));
    }
  }

  /** Neighbours that were equal before stay apart, as after a change of the compared columns. */
  private boolean isContinuedBy(Stretch<T> stretch, Stretch<T> next) {
    T time = Objects.requireNonNull(next.version.from());
    long hash = stretch.version.hash();
    Map.Entry<T, Version<T>> before = stored.lowerEntry(time);
    Version<T> after = stored.get(time);
    boolean wereEqual =
        before != null
            && after != null
            && after.hash() == hash
            && before.getValue().hash() == hash
            && order.compare(before.getValue().to(), time) == 0;
    return next.version.hash() == hash
        && order.compare(stretch.version.to(), time) == 0
        && !wereEqual;
  }

  /** If so, the version's overwritten values are those of a later time than the stretch. */
  private boolean wasSeenAfter(Version<T> version, Stretch<T> stretch) {
    T end = stretch.version.to();
    return end != null && order.compare(recorded.ceiling(end), version.to()) < 0;
  }

  private @Nullable T earlier(@Nullable T one, @Nullable T other) {
    return order.compare(one, other) <= 0 ? one : other;
  }
}
