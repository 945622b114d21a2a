package org.hivemerge.core.rows;

import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/**
 * A row of the source, the target or a side table, cut down to what its key's verdict needs. Its
 * reader fills it in. Times are those of {@link PlainValues}.
 *
 * @param <P> how the engine finds the whole row again
 */
public final class NarrowRow<P> {
  /** Where a row is from. */
  public enum Side {
    SOURCE,
    TARGET,
    MEMORY,
    ERASED
  }

  public final Side side;
  public final P place;

  /** Null for a remembered delete, and for a stored row that lacks its hash. */
  public @Nullable Long hash;

  /** A version's start, or an event's time. */
  public @Nullable Object from;

  public @Nullable Object to;
  public @Nullable String order;

  /** Of a remembered event. */
  public @Nullable String batch;

  public @Nullable Long id;
  public Cells cells = Cells.NONE;
  public @Nullable String loss;

  /** The partition that holds a stored row, or that a source row goes to. */
  public @Nullable String partition;

  public boolean unfitKey;
  public boolean deletes;
  public boolean covered;

  public NarrowRow(Side side, P place) {
    this.side = side;
    this.place = place;
  }
}
