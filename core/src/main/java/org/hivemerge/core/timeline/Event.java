package org.hivemerge.core.timeline;

import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/** A value or a delete of one key, at a place in that key's sequence. */
public final class Event<T> {
  /**
   * The order of an event that is known only as a stored boundary. It loses to any other of its
   * time.
   */
  static final String IMPLIED = "";

  private final String order;
  private final @Nullable T time;
  private final @Nullable Long hash;
  private final @Nullable String batch;
  private final Cells values;

  /**
   * Describes an event.
   *
   * @param order from {@link SequenceOrder}
   * @param time null in type 1
   * @param hash null for a delete
   * @param batch the name of the earlier batch that brought it, or null for the present one
   */
  public Event(String order, @Nullable T time, @Nullable Long hash, @Nullable String batch) {
    this(order, time, hash, batch, Cells.NONE);
  }

  public Event(
      String order, @Nullable T time, @Nullable Long hash, @Nullable String batch, Cells values) {
    this.values = values;
    this.order = order;
    this.time = time;
    this.hash = hash;
    this.batch = batch;
  }

  public String order() {
    return order;
  }

  public @Nullable T time() {
    return time;
  }

  public @Nullable Long hash() {
    return hash;
  }

  public @Nullable String batch() {
    return batch;
  }

  public Cells values() {
    return values;
  }

  public Event<T> at(@Nullable T newTime) {
    return new Event<>(order, newTime, hash, batch, values);
  }

  public Event<T> withValues(Cells newValues) {
    return new Event<>(order, time, hash, batch, newValues);
  }

  public boolean isImplied() {
    return order.equals(IMPLIED);
  }

  public boolean isRemembered() {
    return batch != null;
  }

  @Override
  public String toString() {
    return hash + "@" + time;
  }
}
