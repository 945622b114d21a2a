package org.hivemerge.core.rules;

import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Rule} wants done to one row.
 *
 * @param <P> the place of a {@link NarrowRow}
 */
public final class RowEdit<P> {
  public final EditKind kind;
  public Joins joins = Joins.NOTHING;

  /** An engine that writes by a join leaves it out, because other means find the row there. */
  public boolean isByPlace;

  /** The row of the target or a side table to delete, or to take values from. */
  public @Nullable P stored;

  public @Nullable P source;

  /**
   * Of the row or event that results, or else of the stored row. Null for an event that deletes.
   */
  public @Nullable Long hash;

  // Starts and ends, as the table spells them.
  public @Nullable Object storedFrom;
  public @Nullable Object storedTo;
  public @Nullable Object from;
  public @Nullable Object to;

  public boolean isOpen;

  /** An added row takes the place of the stored one, and keeps what the source lacks. */
  public boolean keepsStored;

  /** Null while an added row needs a new one. */
  public @Nullable Long id;

  /** An event's order, or the code of a rejected row's fault. */
  public @Nullable String order;

  public @Nullable Object time;
  public Cells cells = Cells.NONE;

  public RowEdit(EditKind kind) {
    this.kind = kind;
  }

  RowEdit(EditKind kind, NarrowRow<P> row) {
    this(kind);
    stored = row.place;
    hash = row.hash;
    storedFrom = row.from;
    storedTo = row.to;
    order = row.order;
    time = row.time;
  }

  /** Only for a target with version ids. */
  public boolean needsId() {
    return id == null && (kind == EditKind.ADD || kind == EditKind.COPY);
  }

  /** For an engine that has no update. */
  public boolean deletesVersion() {
    return kind == EditKind.REMOVE || kind == EditKind.END || kind == EditKind.MEND;
  }

  public boolean addsVersion() {
    return kind == EditKind.ADD
        || kind == EditKind.COPY
        || kind == EditKind.END
        || kind == EditKind.MEND;
  }

  RowEdit<P> byPlace(boolean isNeededOnlyThere) {
    isByPlace = isNeededOnlyThere;
    return this;
  }
}
