package org.hivemerge.core.findings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.Verdict;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * A change to the target or the memory, as the write gets it. One of the target names the stored
 * rows that it must be joined to, so that the write sees whatever another writer did to the key in
 * the meantime.
 */
public final class StagedEdit<T> {
  /** The actions that no verdict has. */
  public enum Special implements Finding {
    /** Changes nothing, and only shows that its key has no open version. */
    PROBE,
    /** Adds a fetched row in the place of a stored one, whose ignored columns it keeps. */
    MOVE,
    /** Sets the key's source rows aside. Its event is the code of their fault. */
    REJECT
  }

  /** Which of the key's rows a staged row is joined to. */
  public enum Joins implements Finding {
    /** Those that are open, or end after as_of. */
    OPEN,
    /** Those that end at as_of. */
    ENDED,
    /** The one with the edited version's start. */
    START,
    /** None, because another edit of the key stands guard, or the merge watches the whole table. */
    NOTHING
  }

  private final Finding action;
  private final @Nullable Joins joins;
  private final @Nullable Long hash;
  private final @Nullable Version<T> stored;
  private final @Nullable T nextFrom;
  private final @Nullable T nextTo;
  private final @Nullable String event;
  private final @Nullable Long id;
  private final Cells values;

  private StagedEdit(Finding action, Joins joins, Edit<T> edit) {
    Version<T> result = edit.result();
    this.action = action;
    this.joins = joins;
    stored = edit.stored();
    boolean adds = result != null && edit.addsRow();
    Version<T> row = Objects.requireNonNull(adds ? result : stored);
    hash = adds ? row.hash() : row.storedHash();
    id = adds ? row.id() : null;
    values = adds ? row.values() : Cells.NONE;
    nextFrom = result == null ? null : result.from();
    nextTo = result == null ? null : result.to();
    event = edit.event();
  }

  private StagedEdit(Finding change, Event<T> changed) {
    id = null;
    values = change == MemoryChange.REMEMBER ? changed.values() : Cells.NONE;
    action = change;
    joins = null;
    stored = null;
    hash = changed.hash();
    nextFrom = changed.time();
    nextTo = null;
    event = changed.order();
  }

  /**
   * Unless events are spliced, exactly one of the staged rows looks at the key's open rows.
   *
   * @param rewrites true if a version gets its end by being removed and copied
   */
  static <T> List<StagedEdit<T>> of(Verdict<T> verdict, boolean spliced, boolean rewrites) {
    List<StagedEdit<T>> staged = new ArrayList<>();
    boolean alone = verdict.edits().size() == 1;
    for (Edit<T> edit : verdict.edits()) {
      Joins joins = spliced ? Joins.START : Joins.OPEN;
      if (edit.addsRow() && (spliced || !alone)) {
        joins = Joins.NOTHING;
      } else if (edit.action() == Edit.Action.REOPEN && !spliced) {
        joins = Joins.ENDED;
        if (alone) {
          staged.add(new StagedEdit<>(Special.PROBE, Joins.OPEN, edit));
        }
      }
      for (Edit<T> part : rewrites ? edit.withoutUpdate() : Collections.singletonList(edit)) {
        boolean isRewrittenRow = part.addsRow() && !edit.addsRow();
        staged.add(new StagedEdit<>(part.action(), isRewrittenRow ? Joins.NOTHING : joins, part));
      }
    }
    for (Event<T> event : verdict.toRemember()) {
      staged.add(new StagedEdit<>(MemoryChange.REMEMBER, event));
    }
    for (Event<T> event : verdict.toForget()) {
      staged.add(new StagedEdit<>(MemoryChange.FORGET, event));
    }
    return staged;
  }

  static <T> StagedEdit<T> rejection(Problem problem) {
    return new StagedEdit<>(Special.REJECT, new Event<>(problem.code().name(), null, null, null));
  }

  public Finding action() {
    return action;
  }

  /** Null for a change to the memory. */
  public @Nullable Joins joins() {
    return joins;
  }

  /**
   * Of the row or event that results, or else of the removed row. Null for an event that deletes.
   */
  public @Nullable Long hash() {
    return hash;
  }

  /** The row to change, remove or copy. */
  public @Nullable Version<T> stored() {
    return stored;
  }

  /** The start of the resulting row, or the time of an event. */
  public @Nullable T nextFrom() {
    return nextFrom;
  }

  public @Nullable T nextTo() {
    return nextTo;
  }

  /** The order of the event that is remembered, forgotten, or gives the row its values. */
  public @Nullable String event() {
    return event;
  }

  /** The id that an added row takes over from a stored one. */
  public @Nullable Long id() {
    return id;
  }

  boolean needsId() {
    return id == null && (action == Edit.Action.ADD || action == Edit.Action.COPY);
  }

  /** Those that an added row or a remembered event gets. */
  public Cells values() {
    return values;
  }
}
