package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.FirstStart;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * Lets a key's stored rows overrule its remembered events, in a table that others have written too.
 * A correction counts as a part of the event whose row it changed. So it holds until a batch brings
 * that event again, or a later one. The memory need not learn it, because the rows keep it.
 */
final class Corrections<T> {
  private final List<Event<T>> given;

  private final StoredHistory<T> history;
  private final Set<String> unfinishedBatches;
  private final CellRoles roles;
  private final Comparator<@Nullable T> order;
  private final Map<String, Event<T>> batch = new HashMap<>();
  private final List<Event<T>> firstStarts = new ArrayList<>();
  private final Set<@Nullable T> explainedTimes;

  /** The rows may show these or not, so what they would explain is no correction. */
  private final List<Event<T>> unfinished = new ArrayList<>();

  /** Takes the events of the batch and of the memory. */
  Corrections(
      List<Event<T>> given,
      List<Version<T>> rows,
      Features<T> features,
      Comparator<? super T> order) {
    this.given = given;

    this.order = Comparator.nullsFirst(order);
    history = new StoredHistory<>(rows, order);
    unfinishedBatches = features.unfinishedBatches;
    roles = features.cells;
    explainedTimes = new TreeSet<>(this.order);
    for (Event<T> event : given) {
      if (!event.isRemembered()) {
        batch.put(event.order(), event);
      } else if (FirstStart.isNote(event)) {
        firstStarts.add(event);
      } else if (!event.isImplied()) {
        explainedTimes.add(event.time());
        if (!isSettled(event)) {
          unfinished.add(event);
        }
      }
    }
  }

  /** The events, of which those without values have the hashes of their rows. */
  List<Event<T>> withStoredHashes() {
    Map<@Nullable T, String> lastOrders = new TreeMap<>(order);
    given.stream()
        .filter(event -> event.isRemembered() && !FirstStart.isNote(event))
        .forEach(
            event ->
                lastOrders.merge(
                    event.time(), event.order(), BinaryOperator.maxBy(Comparator.naturalOrder())));
    List<Event<T>> events = new ArrayList<>(given);
    events.replaceAll(
        event ->
            isSettled(event)
                    && event.values().size() == 0
                    && event.order().equals(lastOrders.get(event.time()))
                    && !comesAgain(event)
                    && !mayPrecedeTheKey(event)
                    && !isUnfinished(history.rowAt(event.time()))
                ? takingHash(event, history.rowAt(event.time()))
                : event);
    return events;
  }

  /** Tells whether no event explains a stored start or end, so that someone has set it. */
  boolean isByHand(T boundary) {
    return !explainedTimes.contains(boundary);
  }

  /**
   * Takes events with values, in the order in which they are played.
   *
   * @param timeOf gives the time that an event had before this batch
   * @param start the values before the first of them
   */
  List<Event<T>> withStoredValues(
      List<Event<T>> played, Function<Event<T>, @Nullable T> timeOf, @Nullable Cells start) {
    List<Event<T>> events = new ArrayList<>(played);
    int[] settled =
        IntStream.range(0, events.size())
            .filter(place -> isSettled(played.get(place)) || played.get(place).isImplied())
            .toArray();
    int lastWithValues =
        Arrays.stream(settled).filter(place -> played.get(place).hash() != null).max().orElse(-1);
    Cells values = start;
    for (int i = 0; i < settled.length; i++) {
      Event<T> event = events.get(settled[i]);
      T time = timeOf.apply(event);
      boolean isLast = i + 1 == settled.length;
      T next = isLast ? null : timeOf.apply(events.get(settled[i + 1]));
      if ((isLast || order.compare(time, next) != 0) && !mayPrecedeTheKey(event)) {
        Version<T> row = history.rowAt(time);
        // A version shows some values of its first event, and others of its last.
        String shown =
            String.valueOf(CellRoles.COMPARED)
                + (row != null && order.compare(row.from(), time) == 0 ? CellRoles.IGNORED : "")
                + (isLast || !Objects.equals(history.rowAt(next), row) ? CellRoles.OVERWRITE : "")
                + (settled[i] == lastWithValues ? CellRoles.OVERWRITE_ALL : "");
        event = takingValues(event, values, row, shown);
        events.set(settled[i], event);
      }
      values = roles.after(event, values);
    }
    return events;
  }

  private Event<T> takingValues(
      Event<T> event, @Nullable Cells previous, @Nullable Version<T> row, String shownRoles) {
    Event<T> again = batch.get(event.order());
    Cells played = roles.after(event, previous);
    if (row != null && played != null) {
      return event.withValues(
          roles.corrected(
              event.values(),
              played,
              roles.apartFrom(unfinished, row.values(), played),
              shownRoles,
              again != null));
    }
    return again != null || (row == null && played == null) || !unfinished.isEmpty()
        ? event
        : takingHash(event, row).withValues(row == null ? Cells.NONE : row.values());
  }

  private Event<T> takingHash(Event<T> event, @Nullable Version<T> row) {
    return new Event<>(
        event.order(), event.time(), row == null ? null : row.storedHash(), event.batch());
  }

  /**
   * With first_from, the first version also covers the deletes from before the key's first event.
   */
  private boolean mayPrecedeTheKey(Event<T> event) {
    return event.hash() == null
        && firstStarts.stream().anyMatch(note -> !isSettled(note) || precedes(event, note));
  }

  /** A note keeps the time that its event had then, so the order says more. */
  private boolean precedes(Event<T> event, Event<T> note) {
    return event.isImplied()
        ? order.compare(event.time(), note.time()) < 0
        : event.order().compareTo(note.order()) < 0;
  }

  private boolean isUnfinished(@Nullable Version<T> row) {
    Long hash = row == null ? null : row.storedHash();
    return unfinished.stream().anyMatch(event -> Objects.equals(event.hash(), hash));
  }

  private boolean comesAgain(Event<T> event) {
    Event<T> again = batch.get(event.order());
    return again != null && Objects.equals(again.hash(), event.hash());
  }

  /** Tells whether the rows have shown this event. */
  private boolean isSettled(Event<T> event) {
    return event.isRemembered() && !unfinishedBatches.contains(event.batch());
  }
}
