package org.hivemerge.core.timeline;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Moves the start of a key's first version back to first_from. The memory notes which event's
 * version that is, so that the stored start does not pass for an event of its own.
 */
public final class FirstStart<T> {
  private final @Nullable T firstFrom;
  private final List<Event<T>> notes;
  private final Comparator<? super T> order;
  private @Nullable Event<T> newNote;

  /** Takes null if each version starts with its event. */
  FirstStart(@Nullable T firstFrom, List<Event<T>> notes, Comparator<? super T> order) {
    this.firstFrom = firstFrom;
    this.notes = notes;
    this.order = order;
  }

  public static boolean isNote(Event<?> event) {
    return event.order().endsWith(SequenceOrder.STARTS_EARLY);
  }

  /** The events that the stored history implies. */
  public List<Event<T>> boundariesOf(StoredHistory<T> stored) {
    List<Event<T>> boundaries = stored.boundaries();
    boundaries.removeIf(
        boundary ->
            firstFrom != null
                && !notes.isEmpty()
                && order.compare(boundary.time(), firstFrom) == 0);
    return boundaries;
  }

  /** Takes the event that starts the key's first version. A start that no event explains stays. */
  public Event<T> moved(Event<T> first) {
    if (firstFrom == null || first.isImplied() || order.compare(first.time(), firstFrom) <= 0) {
      return first;
    }
    newNote =
        new Event<>(first.order() + SequenceOrder.STARTS_EARLY, first.time(), first.hash(), null);
    return first.at(firstFrom);
  }

  public List<Event<T>> toRemember() {
    return newNote == null || notes.stream().anyMatch(this::isCurrent)
        ? Collections.emptyList()
        : Collections.singletonList(newNote);
  }

  /** Pruning must take the note together with the first event, so no later one may stay. */
  public List<Event<T>> toForget() {
    return notes.stream().filter(note -> !isCurrent(note)).collect(Collectors.toList());
  }

  private boolean isCurrent(Event<T> note) {
    return newNote == null || note.order().equals(newNote.order());
  }
}
