package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.jspecify.annotations.Nullable;

/** The narrow rows of one key. Past its rule's limit, it keeps only what a refusal needs. */
final class KeyRows<P> {
  final KeyFacts<Object> facts = new KeyFacts<>();
  private final List<NarrowRow<P>> rows = new ArrayList<>();
  private final Set<Side> sides = EnumSet.noneOf(Side.class);
  private long room;

  /** The key's plain values. They are read on demand, because few keys are ever shown. */
  Supplier<List<@Nullable Object>> key = Collections::emptyList;

  KeyRows(long mostRows) {
    room = mostRows;
  }

  void add(NarrowRow<P> row) {
    facts.unfitKey |= row.unfitKey;
    boolean isOutlier = row.side == Side.SOURCE && facts.addSource(row);
    // Without a sequence, a key's source rows are copies of one, and may be any number.
    if (row.side == Side.SOURCE && Extracts.SINGLE.equals(row.order)) {
      if (isOutlier || row.place != null || row.cells.size() > 0) {
        rows.add(row);
      }
    } else {
      facts.isCutShort |= --room < 0;
      if (sides.add(row.side) || !facts.isCutShort) {
        rows.add(row);
      }
    }
  }

  void addAll(KeyRows<P> others) {
    others.rows.forEach(this::add);
    facts.isCutShort |= others.facts.isCutShort;
  }

  List<NarrowRow<P>> all() {
    return rows;
  }

  List<NarrowRow<P>> of(Side side) {
    return rows.stream().filter(row -> row.side == side).collect(Collectors.toList());
  }
}
