package org.hivemerge.core.rules;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.text.Form;

/** Runs a rule on the rows of one key, which is 7, and numbers their places from 0. */
public final class RuleRun {
  private final KeyGroups<String, Integer> groups;
  private int places;

  public RuleRun(Form rule) {
    groups = new KeyGroups<>(rule, key -> List.of(BigDecimal.valueOf(7)));
  }

  public NarrowRow<Integer> row(Side side, Long hash) {
    NarrowRow<Integer> row = new NarrowRow<>(side);
    row.place = places++;
    row.hash = hash;
    row.order = side == Side.SOURCE ? Extracts.SINGLE : null;
    return row;
  }

  public NarrowRow<Integer> stored(Long hash, Integer from, Integer to) {
    NarrowRow<Integer> row = row(Side.TARGET, hash);
    row.from = from == null ? null : BigDecimal.valueOf(from);
    row.to = to == null ? null : BigDecimal.valueOf(to);
    row.partition = "east";
    return row;
  }

  public NarrowRow<Integer> event(Side side, Long hash, String order, Integer time) {
    NarrowRow<Integer> row = row(side, hash);
    row.order = order;
    row.time = time == null ? null : BigDecimal.valueOf(time);
    row.batch = side == Side.EVENTS ? "monday" : null;
    return row;
  }

  public List<RowEdit<Integer>> editsOf(List<NarrowRow<Integer>> rows) {
    for (NarrowRow<Integer> row : rows) {
      if (row.hasKey()) {
        groups.add(row, key -> true, () -> "key");
      } else {
        groups.add(row);
      }
    }
    List<RowEdit<Integer>> edits = new ArrayList<>();
    groups.endGroup((key, edit) -> edits.add(edit));
    return edits;
  }

  /** Each edit as its kind, and the rows that it joins if there are any. */
  @SafeVarargs
  public final List<String> on(NarrowRow<Integer>... rows) {
    return editsOf(List.of(rows)).stream()
        .map(
            edit ->
                edit.kind.label() + (edit.joins == Joins.NOTHING ? "" : " " + edit.joins.label()))
        .toList();
  }

  public Findings findings() {
    return groups.findings();
  }
}
