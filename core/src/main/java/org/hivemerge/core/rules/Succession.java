package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.core.timeline.Timeline;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * Takes a key through one batch after another, each by the rule of {@link Timeline}, and gives the
 * edits for all of them at once. It also fills in patches, and writes overwritten values.
 */
final class Succession<T> {
  /** A version as the batches so far have left it. */
  private static final class Row<T> {
    Version<T> version;

    /** Null if a batch has added it. */
    final @Nullable Version<T> stored;

    final @Nullable String event;
    @Nullable T removedAt;

    Row(Version<T> version, @Nullable Version<T> stored, @Nullable String event) {
      this.version = version;
      this.stored = stored;
      this.event = event;
    }
  }

  private final boolean keepsHistory;
  private final Comparator<? super T> order;
  private final CellRoles roles;
  private final @Nullable T firstFrom;
  private final boolean wasOpen;
  private final boolean hadVersions;

  /** Those that ended before the present batch, which only overwrite_all can change. */
  private final List<Row<T>> settled = new ArrayList<>();

  private final List<Row<T>> live = new ArrayList<>();
  private final List<Row<T>> removed = new ArrayList<>();
  private @Nullable Cells latest;

  /** That of the live rows, until they change. */
  private @Nullable Timeline<T> timeline;

  Succession(
      List<Version<T>> stored,
      boolean keepsHistory,
      Comparator<? super T> order,
      Features<T> features) {
    this.keepsHistory = keepsHistory;
    this.order = order;
    roles = features.cells;
    firstFrom = features.firstFrom;
    for (Version<T> row : stored) {
      Version<T> version = roles.identified(row);
      // A version that holds at no time is left alone.
      if (version.from() == null
          || version.isOpen()
          || order.compare(version.from(), version.to()) < 0) {
        live.add(new Row<>(version, version, null));
      }
    }
    wasOpen = isOpen();
    hadVersions = !live.isEmpty();
  }

  /** Tells whether a batch that lacks the key could still change it. */
  boolean isAlive() {
    return !live.isEmpty();
  }

  /** The version that a batch of this time finds in force. Type 1 has no times. */
  @Nullable Version<T> inForce(@Nullable T time) {
    if (keepsHistory) {
      return timeline().holdingAt(Objects.requireNonNull(time));
    }
    return live.isEmpty() ? null : live.get(0).version;
  }

  /** Tells whether a version's start is first_from, which hides when the key was first seen. */
  boolean startsEarly(Version<T> version) {
    return firstFrom != null
        && version.from() != null
        && order.compare(version.from(), firstFrom) == 0;
  }

  /** Takes the batch's row for the key, or null if a snapshot lacks it. Times must not decrease. */
  Decision<T> merge(@Nullable Event<T> row, @Nullable T time) {
    settleBefore(time);
    Version<T> previous = inForce(time);
    Cells values = Cells.NONE;
    Long identity = null;
    Long hash = row == null ? null : row.hash();
    if (row != null && hash != null) {
      values = roles.patched(row.values(), previous == null ? null : previous.values());
      identity = roles.identity(hash, values);
    }
    Decision<T> decision =
        keepsHistory
            ? timeline().extend(identity, Objects.requireNonNull(time))
            : timeline().overwrite(identity);
    for (Edit<T> edit : decision.edits()) {
      apply(edit, values, row == null ? null : row.order(), time);
    }
    // A batch that only repeats closed history is older than the overwritten values.
    if (identity != null
        && decision.problem() == null
        && (previous == null || previous.isOpen() || !decision.edits().isEmpty())) {
      overwrite(values);
    }
    timeline = null;
    return decision;
  }

  Decision<T> decision() {
    List<Edit<T>> edits = new ArrayList<>();
    removed.forEach(row -> edits.add(Edit.remove(Objects.requireNonNull(row.stored))));
    List<Row<T>> rows = new ArrayList<>(settled);
    rows.addAll(live);
    for (Row<T> row : rows) {
      Version<T> version =
          latest == null
              ? row.version
              : row.version.withValues(roles.overwrittenEverywhere(row.version.values(), latest));
      edits.addAll(
          row.stored == null
              ? Collections.singletonList(Edit.add(version, row.event))
              : Edit.revise(row.stored, version, roles, order));
    }
    return edits.isEmpty()
        ? Decision.unchanged()
        : Decision.of(Outcome.ofChange(wasOpen, hadVersions, isOpen()), edits);
  }

  private void apply(Edit<T> edit, Cells values, @Nullable String event, @Nullable T time) {
    Version<T> result = edit.result();
    if (edit.addsRow()) {
      add(Objects.requireNonNull(result).withValues(values), event);
      return;
    }
    Row<T> row = live.stream().filter(each -> each.version.equals(edit.stored())).findFirst().get();
    if (result != null) {
      row.version = result;
    } else if (live.remove(row) && row.stored != null) {
      row.removedAt = time;
      removed.add(row);
    }
  }

  private void add(Version<T> version, @Nullable String event) {
    T start = version.from();
    for (Row<T> row : removed) {
      // A later batch of the same time has taken a correction back.
      if (row.version.hash() == version.hash()
          && (start == null || order.compare(row.removedAt, start) == 0)) {
        removed.remove(row);
        live.add(row);
        return;
      }
    }
    if (firstFrom != null
        && settled.isEmpty()
        && live.isEmpty()
        && order.compare(firstFrom, start) < 0) {
      start = firstFrom;
    }
    live.add(
        new Row<>(
            new Version<>(version.hash(), start, null).withValues(version.values()), null, event));
  }

  private void overwrite(Cells values) {
    latest = values;
    live.stream()
        .filter(row -> row.version.isOpen())
        .forEach(
            row ->
                row.version =
                    row.version.withValues(roles.overwritten(row.version.values(), values)));
  }

  private void settleBefore(@Nullable T time) {
    Predicate<Row<T>> hasEnded =
        row -> !row.version.isOpen() && order.compare(row.version.to(), time) < 0;
    live.stream().filter(hasEnded).forEach(settled::add);
    if (live.removeIf(hasEnded)) {
      timeline = null;
    }
  }

  private Timeline<T> timeline() {
    if (timeline == null) {
      timeline =
          new Timeline<>(live.stream().map(row -> row.version).collect(Collectors.toList()), order);
    }
    return timeline;
  }

  private boolean isOpen() {
    return live.stream().anyMatch(row -> row.version.isOpen());
  }
}
