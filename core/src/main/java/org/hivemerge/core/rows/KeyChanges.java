package org.hivemerge.core.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.findings.StagedEdit;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.RowEdit.Kind;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** Finds the rows that one key's edits mean. */
final class KeyChanges<P> {
  private final Merge merge;
  private final List<NarrowRow<P>> rows;
  private final Map<List<@Nullable Object>, P> versions = new HashMap<>();
  private final Map<@Nullable String, P> sourceRows = new HashMap<>();
  private final Map<@Nullable String, List<P>> events = new HashMap<>();
  private final List<RowEdit<P>> changes = new ArrayList<>();

  KeyChanges(Merge merge, List<NarrowRow<P>> rows) {
    this.merge = merge;
    this.rows = rows;
    for (NarrowRow<P> row : rows) {
      if (row.side == NarrowRow.Side.TARGET) {
        versions.putIfAbsent(Arrays.asList(row.hash, row.from, row.to), row.place);
      } else if (row.side == NarrowRow.Side.SOURCE) {
        sourceRows.putIfAbsent(row.order, row.place);
      } else if (row.side == NarrowRow.Side.MEMORY) {
        events.computeIfAbsent(row.order, unused -> new ArrayList<>()).add(row.place);
      }
    }
  }

  List<RowEdit<P>> of(List<StagedEdit<Object>> edits) {
    for (StagedEdit<Object> edit : edits) {
      Finding action = edit.action();
      if (action instanceof Edit.Action) {
        editTarget((Edit.Action) action, edit);
      } else if (action == MemoryChange.REMEMBER) {
        add(Kind.REMEMBER, edit);
      } else if (action == MemoryChange.FORGET) {
        // The memory may hold an event several times.
        events
            .getOrDefault(edit.event(), Collections.emptyList())
            .forEach(event -> delete(Kind.FORGET, event));
      } else if (action == StagedEdit.Special.REJECT) {
        rows.stream()
            .filter(row -> row.side == NarrowRow.Side.SOURCE)
            .forEach(row -> reject(row, edit));
      }
    }
    return changes;
  }

  private void editTarget(Edit.Action action, StagedEdit<Object> edit) {
    if (action == Edit.Action.ADD) {
      RowEdit<P> added = add(Kind.ADD, edit);
      if (!merge.carried().isWhole()) {
        added.source =
            Objects.requireNonNull(
                sourceRows.get(merge.batch().isOrdered() ? edit.event() : Extracts.SINGLE));
      }
      if (merge.batch().carriesStoredValues()) {
        added.stored = versions.values().stream().findFirst().orElse(null);
      }
      return;
    }
    Version<Object> version = Objects.requireNonNull(edit.stored());
    P stored =
        Objects.requireNonNull(
            versions.get(Arrays.asList(version.storedHash(), version.from(), version.to())));
    if (action == Edit.Action.COPY) {
      boolean splits = merge.mode().splices() && !Objects.equals(version.from(), edit.nextFrom());
      add(splits ? Kind.SPLIT : Kind.MOVE, edit).stored = stored;
      return;
    }
    delete(Kind.DELETE, stored);
    if (action != Edit.Action.REMOVE) {
      add(Kind.END, edit).stored = stored;
    }
  }

  private RowEdit<P> add(Kind kind, StagedEdit<Object> edit) {
    RowEdit<P> change = new RowEdit<>(kind);
    change.hash = edit.hash();
    change.from = edit.nextFrom();
    change.to = edit.nextTo();
    change.order = edit.event();
    change.id = edit.id();
    change.cells = edit.values();
    changes.add(change);
    return change;
  }

  private void reject(NarrowRow<P> row, StagedEdit<Object> edit) {
    RowEdit<P> rejection = add(Kind.REJECT, edit);
    rejection.source = row.place;
    rejection.hash = row.hash;
  }

  private void delete(Kind kind, P stored) {
    RowEdit<P> change = new RowEdit<>(kind);
    change.stored = stored;
    changes.add(change);
  }
}
