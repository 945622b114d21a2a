package org.hivemerge.core.rows;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.rules.Evidence;
import org.hivemerge.core.rules.Extracts;

/** Gathers one key's narrow rows. Past the limit, it keeps only what the key's refusal needs. */
public final class KeyRows<P> {
  final List<NarrowRow<P>> rows = new ArrayList<>();
  private final Set<NarrowRow.Side> sides = EnumSet.noneOf(NarrowRow.Side.class);
  private long eventsAndVersions;

  public KeyRows() {}

  /** Starts with the same rows. */
  public KeyRows(KeyRows<P> other) {
    rows.addAll(other.rows);
    sides.addAll(other.sides);
    eventsAndVersions = other.eventsAndVersions;
  }

  public void add(NarrowRow<P> row) {
    // Without a sequence, a key's source rows are copies of one.
    if (row.side != NarrowRow.Side.SOURCE || !Extracts.SINGLE.equals(row.order)) {
      eventsAndVersions++;
    }
    if (sides.add(row.side) || row.covered || !areCutShort()) {
      rows.add(row);
    }
  }

  boolean areCutShort() {
    return eventsAndVersions > Evidence.MOST_EVENTS_AND_VERSIONS;
  }
}
