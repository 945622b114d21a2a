package org.hivemerge.core.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the evidence on a key, and hands it to the rule that suits the merge. */
public final class Judge<T> {
  private final Comparator<? super T> timeOrder;
  private final boolean keepsHistory;
  private final @Nullable T asOf;

  /** Takes the time of the batch, or with a sequence that of a snapshot's deletes. */
  public Judge(Comparator<? super T> timeOrder, boolean keepsHistory, @Nullable T asOf) {
    this.timeOrder = timeOrder;
    this.keepsHistory = keepsHistory;
    this.asOf = asOf;
  }

  /** Without a sequence, a batch holds one event for each key. */
  public Verdict<T> oneEvent(Evidence<T> key) {
    Problem problem =
        problem(
            key, Objects.equals(key.leastHash, key.greatestHash) ? null : Problem.DUPLICATE_KEY);
    if (problem != null) {
      return Verdict.refused(problem);
    }
    Timeline<T> timeline = new Timeline<>(Objects.requireNonNull(key.versions), timeOrder);
    Long hash = key.deletes ? null : key.leastHash;
    return keepsHistory
        ? timeline.extend(hash, Objects.requireNonNull(asOf))
        : timeline.overwrite(hash);
  }

  /**
   * Gathers a key's events, with the snapshot's delete if the source lacks the key.
   *
   * @param absence the order of that delete
   */
  public EventLog<T> log(Evidence<T> key, String absence, String oldest) {
    List<Event<T>> events =
        new ArrayList<>(key.events == null ? Collections.emptyList() : key.events);
    if (key.leastHash == null) {
      events.add(new Event<>(absence, asOf, null, null));
    }
    return new EventLog<>(events, oldest);
  }

  public Verdict<T> manyEvents(Evidence<T> key, EventLog<T> log) {
    Problem problem = problem(key, key.events == null ? Problem.NULL_SEQUENCE : null);
    if (problem != null) {
      return Verdict.refused(problem);
    }
    List<Version<T>> stored = Objects.requireNonNull(key.versions);
    return keepsHistory ? log.splice(stored, timeOrder) : log.overwrite(stored);
  }

  private @Nullable Problem problem(Evidence<T> key, @Nullable Problem ofEvents) {
    if (key.lossy) {
      return Problem.LOSSY_CAST;
    }
    if (key.unfitKey) {
      return Problem.NULL_KEY;
    }
    if (ofEvents != null) {
      return ofEvents;
    }
    return key.versions == null ? Problem.NULL_STORED_HASH : null;
  }
}
