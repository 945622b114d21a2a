package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/**
 * Removes the versions that started at a time or later, reopens those that ended since, and forgets
 * the events from then on.
 */
public final class RollbackRule<P> extends Rule<P> {
  private final Object since;
  private final @Nullable Object farOff;
  private final boolean backdatesKeys;

  RollbackRule(Form settings) {
    super(settings);
    since = Objects.requireNonNull(time("since"));
    farOff = time("far_off");
    backdatesKeys = settings.has("backdates");
  }

  /** Takes the day after which an end is too late for any merge to have written it. */
  public static Form describe(Target target, AsOf since, Optional<AsOf> farOff) {
    Column time = target.history().time();
    return describe(RuleName.ROLLBACK, target)
        .with("since", since.textFor(time))
        .with("far_off", farOff.map(day -> day.textFor(time)).orElse(""))
        .withFlag("backdates", target.history().firstFrom().isPresent());
  }

  /** A rollback leaves a row with an unfit key alone, as a merge does. */
  @Override
  boolean keeps(NarrowRow<P> row) {
    return !row.unfitKey;
  }

  @Override
  List<RowEdit<P>> apply(KeyRows<P> key) {
    List<NarrowRow<P>> events = key.of(Side.EVENTS);
    // Only the memory knows when a key came whose first version starts at first_from.
    boolean isNew =
        backdatesKeys && events.stream().anyMatch(event -> isNote(event) && isLater(event.time));
    List<RowEdit<P>> edits = rewind(key.of(Side.TARGET), isNew, !key.of(Side.ERASED).isEmpty());
    forget(events, edits);
    return edits;
  }

  /** An erased key stays closed, even if its erasure stopped before it had deleted the rows. */
  private List<RowEdit<P>> rewind(List<NarrowRow<P>> rows, boolean isNew, boolean isErased) {
    List<RowEdit<P>> edits = new ArrayList<>();
    Set<List<@Nullable Object>> removed = new HashSet<>();
    long reopened = 0;
    long open = 0;
    boolean isFarOff = false;
    for (NarrowRow<P> row : rows) {
      Version<Object> version = versionOf(row);
      Object end = version.to();
      isFarOff |= farOff != null && end != null && PlainValues.compareTimes(end, farOff) > 0;
      if (isNew || isLater(version.from())) {
        edits.add(
            joined(EditKind.REMOVE, row).byPlace(!removed.add(Arrays.asList(row.from, row.to))));
        findings.count(Undoable.REMOVED_ROWS, 1);
      } else if (isLater(end) && !isErased) {
        reopen(row, version.endingAt(null), edits);
        reopened++;
      } else if (end == null) {
        open++;
      }
    }
    if (!edits.isEmpty()) {
      findings.count(Undoable.UNDONE_KEYS, 1);
      findings.count(Undoable.REOPENED_ROWS, reopened);
      findings.count(Undoable.TANGLED_KEYS, reopened > 0 && reopened + open > 1 ? 1 : 0);
      findings.count(Undoable.FAR_OFF_KEYS, isFarOff ? 1 : 0);
    }
    return edits;
  }

  private void reopen(NarrowRow<P> row, Version<Object> open, List<RowEdit<P>> edits) {
    if (!rewrites) {
      edits.add(leaving(open, joined(EditKind.END, row)));
      return;
    }
    RowEdit<P> copy = leaving(open, new RowEdit<>(EditKind.COPY, row));
    copy.id = row.id;
    copy.keepsStored = true;
    edits.add(joined(EditKind.REMOVE, row));
    edits.add(copy);
  }

  /**
   * An event whose time was raised has a row for each time, and goes whole. The order of a stored
   * boundary is empty, so only its time tells it from the key's others.
   */
  private void forget(List<NarrowRow<P>> events, List<RowEdit<P>> edits) {
    Set<@Nullable String> later = new HashSet<>();
    for (NarrowRow<P> event : events) {
      if (isLater(event.time) && later.add(event.order) && !isNote(event)) {
        findings.count(Undoable.FORGOTTEN_EVENTS, 1);
      }
    }
    Set<@Nullable Object> named = new HashSet<>();
    for (NarrowRow<P> event : events) {
      boolean isBoundary = "".equals(event.order);
      if (isBoundary ? isLater(event.time) : later.contains(event.order)) {
        edits.add(
            new RowEdit<>(EditKind.FORGET, event)
                .byPlace(!named.add(isBoundary ? event.time : event.order)));
      }
    }
  }

  private RowEdit<P> joined(EditKind kind, NarrowRow<P> row) {
    RowEdit<P> edit = new RowEdit<>(kind, row);
    edit.joins = Joins.VERSION;
    return edit;
  }

  private boolean isLater(@Nullable Object time) {
    return time != null && PlainValues.compareTimes(time, since) >= 0;
  }

  private static boolean isNote(NarrowRow<?> event) {
    return String.valueOf(event.order).endsWith(SequenceOrder.STARTS_EARLY);
  }
}
