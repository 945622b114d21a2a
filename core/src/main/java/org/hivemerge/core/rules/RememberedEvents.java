package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.FirstStart;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/**
 * Makes a key's events ready for a {@link Replay}. The memory may hold an event several times, and
 * lacks the values of columns or options that came after it. Those come from the stored rows.
 */
final class RememberedEvents<T> {
  private final List<Event<T>> events = new ArrayList<>();
  private final Set<Event<T>> completed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, T> latestTimes = new HashMap<>();
  private final Comparator<? super T> order;
  private final CellRoles roles;
  private @Nullable T firstWithValues;

  /** Takes the way from an event to the stored row that holds at its time. */
  RememberedEvents(
      List<Event<T>> given,
      Function<Event<T>, @Nullable Version<T>> rowOf,
      CellRoles roles,
      Comparator<? super T> order) {
    this.order = order;
    this.roles = roles;
    Map<List<@Nullable Object>, Event<T>> remembered = new LinkedHashMap<>();
    for (Event<T> event : given) {
      noteTime(event);
      if (!event.isRemembered() || FirstStart.isNote(event)) {
        events.add(event);
      } else {
        remembered.merge(
            Arrays.asList(event.order(), event.isImplied() ? event.time() : null),
            event,
            this::better);
      }
    }
    remembered.values().forEach(event -> complete(event, rowOf.apply(event)));
  }

  List<Event<T>> events() {
    return events;
  }

  /** Tells whether the memory has yet to learn some of this event's values. */
  boolean wasCompleted(Event<T> event) {
    return completed.contains(event);
  }

  /** The latest time that any copy of the event has. */
  T timeOf(Event<T> event) {
    return Objects.requireNonNull(latestTimes.getOrDefault(event.order(), event.time()));
  }

  /** Tells whether the stored history up to this time is older than the values in the memory. */
  boolean isBeforeValues(T time) {
    return firstWithValues == null || order.compare(time, firstWithValues) < 0;
  }

  private void noteTime(Event<T> event) {
    T time = event.time();
    if (time == null || event.isImplied()) {
      return;
    }
    latestTimes.merge(event.order(), time, BinaryOperator.maxBy(order));
    if (event.isRemembered() && event.values().size() > 0 && isBeforeValues(time)) {
      firstWithValues = time;
    }
  }

  private Event<T> better(Event<T> first, Event<T> second) {
    Comparator<Event<T>> quality =
        Comparator.<Event<T>, Boolean>comparing(event -> !roles.lacksValues(event.values()))
            .thenComparingInt(event -> event.values().size())
            .thenComparing(Event::time, Comparator.nullsFirst(order));
    return quality.compare(first, second) >= 0 ? first : second;
  }

  private void complete(Event<T> event, @Nullable Version<T> row) {
    Long hash = event.hash();
    boolean hasValues = event.values().size() > 0;
    if (hash == null || (hasValues && !roles.lacksValues(event.values()))) {
      events.add(event);
    } else if (hasValues || (row != null && row.storedHash() == hash)) {
      Event<T> whole =
          event.withValues(roles.completed(event.values(), row == null ? null : row.values()));
      events.add(whole);
      completed.add(whole);
    }
    // Any other event lost to one of its time, or its batch never reached the target and must come
    // again.
  }
}
