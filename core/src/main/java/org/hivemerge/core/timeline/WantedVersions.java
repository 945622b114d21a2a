package org.hivemerge.core.timeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;

/** Finds the edits that turn a key's stored versions into the wanted ones. */
public final class WantedVersions<T> {
  private final StoredHistory<T> stored;
  private final NavigableMap<T, Version<T>> surplus;
  private final CellRoles roles;
  private final Comparator<? super T> order;
  private final List<Edit<T>> edits = new ArrayList<>();

  public WantedVersions(StoredHistory<T> stored, CellRoles roles, Comparator<? super T> order) {
    this.stored = stored;
    surplus = stored.byStart();
    this.roles = roles;
    this.order = order;
  }

  /** Keeps the stored row that has the version's start and hash. Returns false if none has. */
  public boolean keep(Version<T> wanted) {
    Version<T> row = surplus.get(wanted.from());
    if (row == null || row.hash() != wanted.hash()) {
      return false;
    }
    surplus.remove(wanted.from());
    Version<T> kept =
        row.endingAt(wanted.to()).withValues(roles.overwritten(row.values(), wanted.values()));
    edits.addAll(Edit.revise(row, kept, roles, order));
    return true;
  }

  public void add(Edit<T> edit) {
    edits.add(edit);
  }

  /** Removes the rows that were not kept. Takes whether the last wanted version is open. */
  public Decision<T> decision(boolean isOpen, List<Event<T>> toRemember, List<Event<T>> toForget) {
    surplus.values().forEach(row -> edits.add(Edit.remove(row)));
    Outcome outcome = edits.isEmpty() ? Outcome.UNCHANGED : stored.outcomeOfChange(isOpen);
    return Decision.of(outcome, edits, toRemember, toForget);
  }
}
