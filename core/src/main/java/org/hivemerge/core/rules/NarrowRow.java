package org.hivemerge.core.rules;

import org.hivemerge.core.text.Labelled;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/**
 * A row of the source, the target or a side table, cut down to what a {@link Rule} needs. An engine
 * fills it in, with {@link PlainValues}.
 *
 * @param <P> how the engine finds the whole row again
 */
public final class NarrowRow<P> {
  /** Where a row is from. Only the first two have a key, and the others have its digest. */
  public enum Side implements Labelled {
    SOURCE,
    TARGET,
    EVENTS,
    ERASED,
    REJECTED
  }

  public final Side side;

  /** Null in an engine that finds rows by a join. */
  public @Nullable P place;

  /** Null for a remembered delete, and for a stored row that lacks its hash. */
  public @Nullable Long hash;

  public Cells cells = Cells.NONE;
  public boolean unfitKey;

  /** The partition that holds a stored row, or that a source row goes to. */
  public @Nullable String partition;

  // Of a stored row, as its StoredColumns have them.
  public @Nullable Object from;
  public @Nullable Object to;
  public @Nullable Object flag;
  public @Nullable Long id;
  public @Nullable Long checkedHash;
  public boolean sharesId;
  public boolean isOutOfScope;

  // Of a source row or a remembered event.
  public @Nullable String order;
  public @Nullable Object time;
  public @Nullable String batch;
  public @Nullable String loss;
  public boolean deletes;

  public NarrowRow(Side side) {
    this.side = side;
  }

  public boolean hasKey() {
    return side == Side.SOURCE || side == Side.TARGET;
  }
}
