package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** Turns the decision on a key into edits of its single rows. */
final class MergeEdits<P> {
  private final Rule<P> rule;
  private final KeyRows<P> rows;
  private final boolean editsAnyVersion;
  private final List<RowEdit<P>> edits = new ArrayList<>();

  // They are filled only for a key that changes.
  private @Nullable Map<List<@Nullable Object>, NarrowRow<P>> versions;
  private @Nullable Map<@Nullable String, NarrowRow<P>> sourceRows;

  MergeEdits(Rule<P> rule, KeyRows<P> rows, boolean editsAnyVersion) {
    this.rule = rule;
    this.rows = rows;
    this.editsAnyVersion = editsAnyVersion;
  }

  /**
   * Unless any version may be edited, exactly one of the edits joins the key's open rows.
   *
   * @param splits true if a copy with another start is the later part of a split version
   * @param keepsStored true if a type 1 row must keep the columns that the source lacks
   */
  List<RowEdit<P>> of(Decision<Object> decision, boolean splits, boolean keepsStored) {
    boolean isAlone = decision.edits().size() == 1;
    for (Edit<Object> edit : decision.edits()) {
      Joins joins = editsAnyVersion ? Joins.VERSION : Joins.OPEN;
      if (edit.addsRow() && (editsAnyVersion || !isAlone)) {
        joins = Joins.NOTHING;
      } else if (edit.action() == Edit.Action.REOPEN && !editsAnyVersion) {
        joins = Joins.ENDED;
        if (isAlone) {
          add(new RowEdit<>(EditKind.PROBE, storedRowOf(edit)), Joins.OPEN);
        }
      }
      for (Edit<Object> part :
          rule.rewrites ? edit.withoutUpdate() : Collections.singletonList(edit)) {
        add(
            part.addsRow() ? adding(part, splits, keepsStored) : changing(part),
            part.addsRow() && !edit.addsRow() ? Joins.NOTHING : joins);
      }
    }
    decision.toRemember().forEach(this::remember);
    forget(decision.toForget());
    return edits;
  }

  private RowEdit<P> changing(Edit<Object> edit) {
    Version<Object> result = edit.result();
    return result == null
        ? new RowEdit<>(EditKind.REMOVE, storedRowOf(edit))
        : rule.leaving(result, new RowEdit<>(EditKind.END, storedRowOf(edit)));
  }

  private RowEdit<P> adding(Edit<Object> edit, boolean splits, boolean keepsStored) {
    Version<Object> donor = edit.stored();
    Version<Object> result = Objects.requireNonNull(edit.result());
    RowEdit<P> added;
    if (donor == null) {
      added = new RowEdit<>(EditKind.ADD);
      added.order = edit.event();
      added.source = placeOfSource(edit.event());
      added.keepsStored = keepsStored && !rows.of(Side.TARGET).isEmpty();
      added.stored = added.keepsStored ? rows.of(Side.TARGET).get(0).place : null;
    } else {
      added = new RowEdit<>(EditKind.COPY, storedRowOf(edit));
      added.keepsStored = !splits || Objects.equals(donor.from(), result.from());
    }
    added.hash = result.hash();
    added.id = result.id();
    added.cells = result.values();
    return rule.leaving(result, added);
  }

  private void remember(Event<Object> event) {
    RowEdit<P> edit = new RowEdit<>(EditKind.REMEMBER);
    edit.hash = event.hash();
    edit.order = event.order();
    edit.time = event.time();
    edit.cells = event.values();
    edits.add(edit);
  }

  /** The memory may hold an event several times. */
  private void forget(List<Event<Object>> events) {
    if (!events.isEmpty()) {
      Set<String> orders = events.stream().map(Event::order).collect(Collectors.toSet());
      Set<@Nullable String> named = new HashSet<>();
      rows.of(Side.EVENTS).stream()
          .filter(row -> orders.contains(row.order))
          .forEach(
              row -> edits.add(new RowEdit<>(EditKind.FORGET, row).byPlace(!named.add(row.order))));
    }
  }

  private void add(RowEdit<P> edit, Joins joins) {
    edit.joins = joins;
    edits.add(edit);
  }

  private NarrowRow<P> storedRowOf(Edit<Object> edit) {
    if (versions == null) {
      versions = new HashMap<>();
      for (NarrowRow<P> row : rows.of(Side.TARGET)) {
        versions.putIfAbsent(nameOf(rule.versionOf(row)), row);
      }
    }
    return Objects.requireNonNull(versions.get(nameOf(Objects.requireNonNull(edit.stored()))));
  }

  /** Returns null for a version that its cells make whole, and that no source row need match. */
  private @Nullable P placeOfSource(@Nullable String event) {
    if (sourceRows == null) {
      sourceRows = new HashMap<>();
      for (NarrowRow<P> row : rows.of(Side.SOURCE)) {
        sourceRows.putIfAbsent(row.order, row);
      }
    }
    NarrowRow<P> row = sourceRows.get(event == null ? Extracts.SINGLE : event);
    return row == null ? null : row.place;
  }

  private static List<@Nullable Object> nameOf(Version<Object> version) {
    return Arrays.asList(version.storedHash(), version.from(), version.to());
  }
}
