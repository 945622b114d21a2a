package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/** One row of a diff: a key that comes or goes, or one value that changes. */
public final class Change {
  /** The place of the column of a change that concerns the whole row. */
  public static final int WHOLE_ROW = -1;

  /** What happens to a key, in the order in which the counts are shown. */
  public enum Action implements Labelled {
    INSERT,
    UPDATE,
    DELETE,
    /** These concern only a stretch of the key's history that has ended. */
    PAST_INSERT,
    PAST_UPDATE,
    PAST_DELETE
  }

  private final @Nullable String time;
  private final Action action;
  private final int column;
  private final @Nullable String oldValue;
  private final @Nullable String newValue;

  private Change(
      @Nullable String time,
      Action action,
      int column,
      @Nullable String oldValue,
      @Nullable String newValue) {
    this.time = time;
    this.action = action;
    this.column = column;
    this.oldValue = oldValue;
    this.newValue = newValue;
  }

  static Change ofRow(Action action, @Nullable String time) {
    return new Change(time, action, WHOLE_ROW, null, null);
  }

  /** Compares two states of a key. Null stands for no row. */
  static List<Change> between(
      @Nullable Cells before, @Nullable Cells after, @Nullable String time) {
    List<Change> changes = new ArrayList<>();
    if (before != null && after != null) {
      for (int column = 0; column < before.size(); column++) {
        if (!before.cell(column).equals(after.cell(column))) {
          changes.add(
              new Change(time, Action.UPDATE, column, before.value(column), after.value(column)));
        }
      }
    } else if (before != null || after != null) {
      changes.add(ofRow(before == null ? Action.INSERT : Action.DELETE, time));
    }
    return changes;
  }

  /**
   * What a key with these changes counts for: once for each action, and for each of its columns.
   */
  public static Set<Change> tallies(List<Change> changes) {
    Set<Change> tallies = new LinkedHashSet<>();
    for (Change change : changes) {
      tallies.add(ofRow(change.action, null));
      tallies.add(new Change(null, change.action, change.column, null, null));
    }
    return tallies;
  }

  Change inThePast() {
    return new Change(time, Action.valueOf("PAST_" + action.name()), column, oldValue, newValue);
  }

  /** Null in the diff of a merge. */
  public @Nullable String time() {
    return time;
  }

  public Action action() {
    return action;
  }

  /** The place among the columns that are shown, or {@link #WHOLE_ROW}. */
  public int column() {
    return column;
  }

  public @Nullable String oldValue() {
    return oldValue;
  }

  public @Nullable String newValue() {
    return newValue;
  }

  /** Puts tallies in the order of their actions, and then of their columns. */
  @SuppressWarnings("EnumOrdinal") // Nothing stores it.
  public int rank() {
    return action.ordinal() * (Limits.COLUMNS + 1) + column + 1;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Change && fields().equals(((Change) other).fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  @Override
  public String toString() {
    return fields().toString();
  }

  private List<@Nullable Object> fields() {
    return Arrays.asList(time, action.label(), column, oldValue, newValue);
  }
}
