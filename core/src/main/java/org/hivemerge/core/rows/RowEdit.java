package org.hivemerge.core.rows;

import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * A row to add or to delete, for an engine that deletes by a row's place and has no update. Its
 * maker fills it in.
 */
public final class RowEdit<P> {
  /** The kinds of change. */
  public enum Kind {
    /**
     * Adds a version with new values. It keeps the ignored ones of a stored row, if it names one.
     */
    ADD,
    /** Adds a stored row anew, with other boundaries or overwritten values. */
    MOVE,
    /** The same for the later part of a split version, which keeps no ignored value. */
    SPLIT,
    /** Adds a stored row anew, with nothing but another end. */
    END,
    DELETE,
    REMEMBER,
    FORGET,
    /** Sets a source row aside. */
    REJECT;

    public boolean addsVersion() {
      return compareTo(END) <= 0;
    }
  }

  public final Kind kind;

  /** The row of the target or the memory to delete, or to take values from. */
  public @Nullable P stored;

  public @Nullable P source;
  public @Nullable Long hash;
  public @Nullable Object from;
  public @Nullable Object to;

  /** An event's order, or the code of a rejected row's fault. */
  public @Nullable String order;

  /** Null while the row needs a new one. */
  public @Nullable Long id;

  public Cells cells = Cells.NONE;

  public RowEdit(Kind kind) {
    this.kind = kind;
  }

  /** Only for a target with version ids. A row that only gets an end keeps what it has. */
  public boolean needsId() {
    return id == null && kind.addsVersion() && kind != Kind.END;
  }
}
