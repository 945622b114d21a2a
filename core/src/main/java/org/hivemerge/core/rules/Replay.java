package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.EventLog;
import org.hivemerge.core.timeline.FirstStart;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.timeline.Timeline;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.timeline.WantedVersions;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * The rule for events that come with their values: patches, overwritten columns and times that run
 * backwards. It plays all of a key's events in their order, and compares the result with the stored
 * rows. So the result depends only on the set of events.
 */
final class Replay<T> {
  /** Tells a delete in this format from one that was remembered without values. */
  private static final Cells OF_DELETE = Cells.parse(Cells.holding(null));

  private final List<Version<T>> rows;
  private final StoredHistory<T> stored;
  private final RememberedEvents<T> remembered;
  private final @Nullable Corrections<T> corrections;
  private final CellRoles roles;
  private final Comparator<? super T> order;
  private final List<Event<T>> toRemember = new ArrayList<>();

  /** Takes no corrections for a table that only merges have written. */
  Replay(
      List<Version<T>> versions,
      List<Event<T>> events,
      @Nullable Corrections<T> corrections,
      CellRoles roles,
      Comparator<? super T> order) {
    this.corrections = corrections;
    this.roles = roles;
    this.order = order;
    rows = versions.stream().map(roles::identified).collect(Collectors.toList());
    stored = new StoredHistory<>(rows, order);
    remembered = new RememberedEvents<>(events, event -> stored.rowAt(event.time()), roles, order);
  }

  /** The events for the key's {@link EventLog}. */
  List<Event<T>> events() {
    return remembered.events();
  }

  /** Type 1. The memory keeps only the events that a value of the row comes from. */
  Decision<T> overwrite(EventLog<T> log) {
    Cells values = rows.isEmpty() ? null : rows.get(0).values();
    for (Event<T> event : corrected(new ArrayList<>(log.events().values()), values)) {
      values = roles.after(event, values);
    }
    Decision<T> plain = Timeline.overwrite(rows, identity(values));
    if (plain.problem() != null) {
      return plain;
    }
    List<Edit<T>> edits = new ArrayList<>();
    for (Edit<T> edit : plain.edits()) {
      Version<T> added = edit.result();
      edits.add(
          added == null ? edit : Edit.add(added.withValues(Objects.requireNonNull(values)), null));
    }
    List<Event<T>> toForget = new ArrayList<>();
    BitSet unset = roles.used();
    boolean isLast = true;
    for (Event<T> event : log.events().descendingMap().values()) {
      BitSet set = event.hash() == null ? roles.used() : roles.setBy(event.values());
      if (isLast || set.intersects(unset)) {
        rememberIfNew(event);
      } else if (event.isRemembered()) {
        toForget.add(event);
      }
      unset.andNot(set);
      isLast = false;
    }
    return Decision.of(plain.outcome(), edits, toRemember, toForget);
  }

  /** Type 2. */
  Decision<T> splice(EventLog<T> log, @Nullable T firstFrom) {
    Problem problem = stored.problem();
    if (problem != null) {
      return Decision.refused(problem);
    }
    FirstStart<T> firstStart = log.firstStart(firstFrom, order);
    List<Event<T>> real = inTime(log);
    List<Event<T>> events = new ArrayList<>(implied(log, firstStart.boundariesOf(stored), real));
    events.addAll(real);
    // The sort is stable, so an implied event comes before the real ones of its time.
    events.sort(Comparator.comparing(Event::time, order));
    WantedVersions<T> wanted = new WantedVersions<>(stored, roles, order);
    boolean isOpen = false;
    for (Version<T> version : versions(corrected(events, null), firstStart)) {
      if (!wanted.keep(version)) {
        wanted.add(Edit.add(version, null));
      }
      isOpen = version.isOpen();
    }
    toRemember.addAll(firstStart.toRemember());
    return wanted.decision(isOpen, toRemember, firstStart.toForget());
  }

  /**
   * Raises each time to its predecessor's. The memory learns it, because the predecessor may be
   * pruned.
   */
  private List<Event<T>> inTime(EventLog<T> log) {
    List<Event<T>> events = new ArrayList<>();
    T reached = null;
    for (Event<T> event : log.events().values()) {
      T time = remembered.timeOf(event);
      reached = reached != null && order.compare(reached, time) > 0 ? reached : time;
      Event<T> dated = order.compare(reached, event.time()) == 0 ? event : event.at(reached);
      if (isNew(event) || order.compare(reached, event.time()) != 0) {
        remember(dated);
      }
      events.add(dated);
    }
    return events;
  }

  /**
   * Stored history from before the memory's values becomes events. They are remembered now, because
   * afterwards the stored rows show the later events too.
   */
  private Collection<Event<T>> implied(
      EventLog<T> log, List<Event<T>> boundaries, List<Event<T>> real) {
    Map<T, Event<T>> implied = new TreeMap<>(order);
    log.implied().forEach(event -> implied.put(event.time(), event));
    Set<T> explained = new TreeSet<>(order);
    real.stream().filter(Event::isRemembered).forEach(event -> explained.add(event.time()));
    for (Event<T> boundary : boundaries) {
      T time = Objects.requireNonNull(boundary.time());
      Event<T> known = implied.get(time);
      boolean isUnexplained =
          (remembered.isBeforeValues(time) && !explained.contains(time))
              || (corrections != null && corrections.isByHand(time));
      if (isUnexplained
          && (known == null
              || !Objects.equals(identity(roles.after(known, null)), boundary.hash()))) {
        implied.put(time, boundary);
      }
    }
    implied.values().forEach(this::rememberIfNew);
    return implied.values();
  }

  private List<Version<T>> versions(List<Event<T>> events, FirstStart<T> firstStart) {
    List<Version<T>> versions = new ArrayList<>();
    Version<T> open = null;
    Cells values = null;
    Cells latest = Cells.NONE;
    for (int i = 0; i < events.size(); i++) {
      Event<T> event = events.get(i);
      values = roles.after(event, values);
      latest = values == null ? latest : values;
      if (i + 1 < events.size() && order.compare(events.get(i + 1).time(), event.time()) == 0) {
        continue;
      }
      Long identity = identity(values);
      if (open != null && values != null && Objects.equals(identity, open.hash())) {
        open = open.withValues(roles.overwritten(open.values(), values));
        continue;
      }
      if (open != null) {
        versions.add(open.endingAt(event.time()));
      }
      open =
          values == null || identity == null
              ? null
              : new Version<>(
                      identity, (versions.isEmpty() ? firstStart.moved(event) : event).time(), null)
                  .withValues(values);
    }
    if (open != null) {
      versions.add(open);
    }
    Cells last = latest;
    versions.replaceAll(
        version -> version.withValues(roles.overwrittenEverywhere(version.values(), last)));
    return versions;
  }

  private List<Event<T>> corrected(List<Event<T>> events, @Nullable Cells start) {
    return corrections == null
        ? events
        : corrections.withStoredValues(
            events, event -> event.time() == null ? null : remembered.timeOf(event), start);
  }

  private @Nullable Long identity(@Nullable Cells values) {
    return values == null ? null : roles.identity(0, values);
  }

  private boolean isNew(Event<T> event) {
    return !event.isRemembered() || remembered.wasCompleted(event);
  }

  private void rememberIfNew(Event<T> event) {
    if (isNew(event)) {
      remember(event);
    }
  }

  private void remember(Event<T> event) {
    toRemember.add(event.hash() == null ? event.withValues(OF_DELETE) : event);
  }
}
