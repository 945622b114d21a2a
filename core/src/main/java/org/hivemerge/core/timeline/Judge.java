package org.hivemerge.core.timeline;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.hivemerge.core.options.Mode;
import org.jspecify.annotations.Nullable;

/** Checks the evidence on a key, and hands it to the rule that suits the merge. */
public final class Judge<T> {
  private final Comparator<? super T> timeOrder;
  private final Mode mode;
  private final @Nullable T asOf;
  private final String snapshot;
  private final String oldest;

  /**
   * Takes what is the same for all keys of a batch.
   *
   * @param asOf the time of the batch, or with a sequence that of a snapshot's deletes
   * @param snapshot with a sequence, the order of a snapshot's time, and otherwise the empty text
   * @param oldest the order before which events are refused, or the empty text
   */
  public Judge(
      Mode mode,
      Comparator<? super T> timeOrder,
      @Nullable T asOf,
      String snapshot,
      String oldest) {
    this.mode = mode;
    this.timeOrder = timeOrder;
    this.asOf = asOf;
    this.snapshot = snapshot;
    this.oldest = oldest;
  }

  public Mode mode() {
    return mode;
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
    return mode.keepsHistory()
        ? timeline.extend(hash, Objects.requireNonNull(asOf))
        : timeline.overwrite(hash);
  }

  /** Gathers a key's events, with what a snapshot says of the key. */
  public EventLog<T> log(Evidence<T> key) {
    EventLog<T> log =
        new EventLog<>(key.events == null ? Collections.emptyList() : key.events, oldest);
    if (!key.isInSource()) {
      log.absentAt(snapshot, asOf);
    } else if (!snapshot.isEmpty() && log.batchSize() > 0) {
      log.presentAt(snapshot, asOf, isClosedBetween(key.versions, log.lastTime()));
    }
    return log;
  }

  public Verdict<T> manyEvents(Evidence<T> key, EventLog<T> log) {
    Problem problem = problem(key, key.events == null ? Problem.NULL_SEQUENCE : null);
    if (problem != null) {
      return Verdict.refused(problem);
    }
    List<Version<T>> stored = Objects.requireNonNull(key.versions);
    return mode.keepsHistory() ? log.splice(stored, timeOrder) : log.overwrite(stored);
  }

  private @Nullable Problem problem(Evidence<T> key, @Nullable Problem ofEvents) {
    if (key.loss != null) {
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

  /** Tells whether all versions have ended by the snapshot's time, and the last after this time. */
  private boolean isClosedBetween(@Nullable List<Version<T>> versions, @Nullable T time) {
    if (versions == null || time == null || asOf == null) {
      return false;
    }
    boolean endsLater = false;
    for (Version<T> version : versions) {
      T end = version.to();
      if (end == null || timeOrder.compare(end, asOf) > 0) {
        return false;
      }
      endsLater |= timeOrder.compare(end, time) > 0;
    }
    return endsLater;
  }
}
