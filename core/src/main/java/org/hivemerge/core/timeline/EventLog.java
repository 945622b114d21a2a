package org.hivemerge.core.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.hivemerge.core.hash.RowEncoder;
import org.jspecify.annotations.Nullable;

/**
 * All known events of one key, from the batch and from memory, and the rule that turns them into
 * rows. The wanted rows depend only on the set of events, and are compared with the stored ones.
 */
public final class EventLog<T> {
  private final NavigableMap<String, Event<T>> remembered = new TreeMap<>();
  private final NavigableMap<String, Event<T>> batch = new TreeMap<>();
  private final NavigableMap<String, Event<T>> all = new TreeMap<>();
  private final List<Event<T>> implied = new ArrayList<>();

  /** For each hash, the first event of the batch that has it. */
  private final Map<Long, String> donors = new HashMap<>();

  private final List<Event<T>> firstStarts = new ArrayList<>();
  private final String oldest;
  private final CellRoles roles;
  private @Nullable Problem problem;

  /** What a snapshot says of the key at its own time, where the events say otherwise. */
  private @Nullable Event<T> mark;

  /**
   * Takes the events in any order, with repeats.
   *
   * @param oldest the order before which events are refused, or the empty text
   */
  public EventLog(List<Event<T>> events, String oldest, CellRoles roles) {
    this.oldest = oldest;
    this.roles = roles;
    boolean tie = false;
    for (Event<T> event : events) {
      if (event.isImplied()) {
        implied.add(event);
      } else if (FirstStart.isNote(event)) {
        firstStarts.add(event);
      } else {
        (event.isRemembered() ? remembered : batch).put(event.order(), event);
        Event<T> same = all.put(event.order(), event);
        tie |= same != null && !areAlike(same, event);
      }
    }
    all.putAll(remembered);
    for (Event<T> event : batch.values()) {
      if (event.hash() != null) {
        donors.putIfAbsent(event.hash(), event.order());
      }
    }
    problem = tie ? Problem.SEQUENCE_TIE : problemOfOrder();
  }

  /**
   * Notes that a snapshot lacks the key.
   *
   * @param order follows all events of the snapshot's time
   */
  public void absentAt(String order, @Nullable T time) {
    mark(new Event<>(order, time, null, null));
  }

  /**
   * Notes that a snapshot holds the batch's rows. They overrule what an earlier snapshot said, even
   * if their own sequence is older, because a row that missed one extract is back unchanged.
   *
   * @param closedSince true if the stored history ends after those rows, for no remembered reason
   */
  public void presentAt(String order, @Nullable T time, boolean closedSince) {
    Event<T> row = batch.lastEntry().getValue();
    Event<T> known = lastUpTo(order);
    if (known != null
        && row.order().compareTo(order) < 0
        && (SequenceOrder.isMark(known.order())
            ? !areAlike(known, row)
            : closedSince && row.hash() != null && known.hash() != null)) {
      mark(new Event<>(order, time, row.hash(), null, row.values()));
    }
  }

  /** The time of the batch's last event. */
  public @Nullable T lastTime() {
    return batch.lastEntry().getValue().time();
  }

  /** How many distinct events the batch has. */
  public long batchSize() {
    return batch.size();
  }

  /** A hash of those events, given one of their key. It is part of a batch's fingerprint. */
  public long checksum(long ofKey) {
    RowEncoder row = new RowEncoder();
    row.startRow();
    row.putInteger(ofKey);
    for (Event<T> event : batch.values()) {
      byte[] text = (event.order() + roles.content(event)).getBytes(UTF_8);
      row.putText(text, text.length);
    }
    return row.hash64();
  }

  public @Nullable Problem problem() {
    return problem;
  }

  /** Each event once, by its order. Those that a stored history implied are apart. */
  public NavigableMap<String, Event<T>> events() {
    return all;
  }

  public List<Event<T>> implied() {
    return implied;
  }

  /** Those that the memory lacks. */
  List<Event<T>> newEvents() {
    List<Event<T>> events = new ArrayList<>(batch.values());
    events.removeIf(event -> remembered.containsKey(event.order()));
    if (mark != null) {
      events.add(mark);
    }
    return events;
  }

  public FirstStart<T> firstStart(@Nullable T firstFrom, Comparator<? super T> timeOrder) {
    return new FirstStart<>(firstFrom, firstStarts, timeOrder);
  }

  /** Type 1: the key keeps the last event's value. A stored row counts as older than any event. */
  public Decision<T> overwrite(List<Version<T>> stored) {
    if (problem != null) {
      return Decision.refused(problem);
    }
    Event<T> last = all.lastEntry().getValue();
    Decision<T> plain = Timeline.overwrite(stored, last.hash());
    if (plain.problem() != null) {
      return plain;
    }
    List<Edit<T>> edits = new ArrayList<>();
    for (Edit<T> edit : plain.edits()) {
      Version<T> added = edit.result();
      Edit<T> withDonor = added == null ? edit : add(added, last, Collections.emptyMap());
      if (withDonor == null) {
        return Decision.unfinished(last);
      }
      edits.add(withDonor);
    }
    return Decision.of(
        plain.outcome(),
        edits,
        last.isRemembered() ? Collections.emptyList() : Collections.singletonList(last),
        new ArrayList<>(remembered.headMap(last.order()).values()));
  }

  /**
   * Type 2: each event takes its place in the history. Takes all of the key's versions, in any
   * order.
   */
  public Decision<T> splice(
      List<Version<T>> versions, Comparator<? super T> timeOrder, @Nullable T firstFrom) {
    StoredHistory<T> stored = new StoredHistory<>(versions, timeOrder);
    Problem found = problem != null ? problem : stored.problem();
    if (found != null) {
      return Decision.refused(found);
    }
    List<Event<T>> toRemember = newEvents();
    FirstStart<T> firstStart = firstStart(firstFrom, timeOrder);

    List<Event<T>> changes = new ArrayList<>();
    Long value = null;
    for (Event<T> event : lastOfEachTime(firstStart.boundariesOf(stored), timeOrder)) {
      if (!Objects.equals(event.hash(), value)) {
        changes.add(changes.isEmpty() ? firstStart.moved(event) : event);
        value = event.hash();
      } else if (event.isImplied() && !event.isRemembered()) {
        // This boundary is about to vanish, and a later event may need it back.
        toRemember.add(event);
      }
    }
    WantedVersions<T> wanted = new WantedVersions<>(stored, CellRoles.NONE, timeOrder);
    Map<Long, Version<T>> storedDonors = stored.byHash();
    for (int i = 0; i < changes.size(); i++) {
      Event<T> start = changes.get(i);
      Long hash = start.hash();
      if (hash == null) {
        continue;
      }
      T end = i + 1 < changes.size() ? changes.get(i + 1).time() : null;
      Version<T> version = new Version<>(hash, start.time(), end);
      if (!wanted.keep(version)) {
        Edit<T> edit = add(version, start, storedDonors);
        if (edit == null) {
          return Decision.unfinished(start);
        }
        wanted.add(edit);
      }
    }
    toRemember.addAll(firstStart.toRemember());
    return wanted.decision(value != null, toRemember, firstStart.toForget());
  }

  /** A second snapshot of one time corrects the first. */
  private void mark(Event<T> said) {
    String order = said.order();
    Event<T> known = lastUpTo(order);
    boolean corrects = known != null && known.order().startsWith(order);
    if (known != null && corrects && areAlike(known, said)) {
      return;
    }
    mark =
        known != null && corrects
            ? new Event<>(
                SequenceOrder.afterMark(known.order()),
                said.time(),
                said.hash(),
                null,
                said.values())
            : said;
    all.put(mark.order(), mark);
    if (problem == null && order.compareTo(oldest) < 0) {
      problem = Problem.TOO_OLD;
    }
  }

  private boolean areAlike(Event<T> first, Event<T> second) {
    return Objects.equals(roles.content(first), roles.content(second));
  }

  /** The last event up to a snapshot's time, the marks of that time included. */
  private @Nullable Event<T> lastUpTo(String order) {
    Map.Entry<String, Event<T>> last = all.lowerEntry(order + Character.MAX_VALUE);
    return last == null ? null : last.getValue();
  }

  /**
   * History that no event explains, such as that of an adopted table, stays through its boundaries.
   */
  private Collection<Event<T>> lastOfEachTime(
      List<Event<T>> boundaries, Comparator<? super T> timeOrder) {
    Map<T, Event<T>> byTime = new TreeMap<>(timeOrder);
    implied.forEach(event -> byTime.put(event.time(), event));
    for (Event<T> boundary : boundaries) {
      byTime.merge(
          boundary.time(),
          boundary,
          (known, fresh) -> Objects.equals(known.hash(), fresh.hash()) ? known : fresh);
    }
    all.values().forEach(event -> byTime.put(event.time(), event));
    return byTime.values();
  }

  /** Returns null if the version's values are in neither the batch nor the target. */
  private @Nullable Edit<T> add(Version<T> version, Event<T> start, Map<Long, Version<T>> stored) {
    String event = batch.containsKey(start.order()) ? start.order() : donors.get(version.hash());
    if (event != null) {
      return Edit.add(version, event);
    }
    Version<T> donor = stored.get(version.hash());
    return donor == null ? null : Edit.copy(donor, version);
  }

  private @Nullable Problem problemOfOrder() {
    String earlier = Event.IMPLIED;
    for (String order : all.keySet()) {
      // Two remembered events are not this batch's fault, and would refuse their key for good.
      if ((batch.containsKey(earlier) || batch.containsKey(order))
          && SequenceOrder.sortsAgainstItsNumbers(earlier, order)) {
        return Problem.NUMBERS_AS_TEXT;
      }
      earlier = order;
    }
    return batch.headMap(oldest).isEmpty() ? null : Problem.TOO_OLD;
  }
}
