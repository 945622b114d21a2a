package org.hivemerge.core.rules;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.EventLog;
import org.hivemerge.core.timeline.Problem;
import org.hivemerge.core.timeline.StoredHistory;
import org.hivemerge.core.timeline.Timeline;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** Checks the facts of a key, and hands them to the rule that suits the merge. */
final class KeyMerger<T> {
  private final Comparator<? super T> timeOrder;
  private final Mode mode;

  private final Features<T> features;

  KeyMerger(Mode mode, Comparator<? super T> timeOrder, Features<T> features) {
    this.mode = mode;
    this.timeOrder = timeOrder;
    this.features = features;
  }

  /** Also fills in the key's {@link KeyFacts#log}. */
  Decision<T> merge(KeyFacts<T> key, Extracts.Coverage coverage) {
    if (key.isCutShort) {
      return Decision.refused(Problem.TOO_LONG_A_PAST);
    }
    Decision<T> decision;
    if (mode.hasSequence()) {
      decision = manyEvents(key);
    } else if (features.extracts != null) {
      decision = inSuccession(key, features.extracts, coverage);
    } else {
      decision = oneEvent(key);
    }
    return features.numbersVersions
        ? decision.withEdits(VersionIds.handOn(decision.edits(), timeOrder))
        : decision;
  }

  /** Without a sequence, a batch holds one event for each key. */
  private Decision<T> oneEvent(KeyFacts<T> key) {
    Problem problem =
        problem(
            key, Objects.equals(key.leastHash, key.greatestHash) ? null : Problem.DUPLICATE_KEY);
    if (problem != null) {
      return Decision.refused(problem);
    }
    Timeline<T> timeline = new Timeline<>(Objects.requireNonNull(key.versions), timeOrder);
    Long hash = key.deletes ? null : key.leastHash;
    return mode.keepsHistory()
        ? timeline.extend(hash, Objects.requireNonNull(features.asOf))
        : timeline.overwrite(hash);
  }

  private Decision<T> inSuccession(
      KeyFacts<T> key, Extracts<T> extracts, Extracts.Coverage coverage) {
    EventLog<T> rows = new EventLog<>(orNone(key.events), "", features.cells);
    key.log = rows;
    Problem ofRows =
        rows.problem() == Problem.SEQUENCE_TIE ? Problem.DUPLICATE_KEY : rows.problem();
    Problem problem = problem(key, key.events == null ? Problem.NULL_SEQUENCE : ofRows);
    List<Version<T>> stored = orNone(key.versions);
    if (problem == null && features.storesStarts) {
      problem = new StoredHistory<>(stored, timeOrder).problem();
    }
    if (problem != null) {
      return Decision.refused(problem);
    }
    Extracts.Coverage ofStack = extracts.isStack() ? coverage : (extract, isAbsent) -> {};
    return features.recordedTimes.isEmpty()
        ? extracts.merge(
            rows.events(),
            key.covered,
            new Succession<>(stored, mode.keepsHistory(), timeOrder, features),
            timeOrder,
            ofStack)
        : new Restatement<>(stored, key.outOfScope, timeOrder, features)
            .of(extracts, rows.events(), ofStack);
  }

  private Decision<T> manyEvents(KeyFacts<T> key) {
    List<Version<T>> stored = orNone(key.versions);
    Corrections<T> corrections =
        features.wasEdited
            ? new Corrections<>(orNone(key.events), stored, features, timeOrder)
            : null;
    List<Event<T>> events =
        corrections == null ? orNone(key.events) : corrections.withStoredHashes();
    Replay<T> replay =
        features.cells.areWhole()
            ? new Replay<>(stored, events, corrections, features.cells, timeOrder)
            : null;
    EventLog<T> log = log(key, replay == null ? events : replay.events());
    key.log = log;
    Problem problem = problem(key, key.events == null ? Problem.NULL_SEQUENCE : null);
    problem = problem == null ? log.problem() : problem;
    if (problem != null) {
      return Decision.refused(problem);
    }
    if (replay != null) {
      return mode.keepsHistory() ? replay.splice(log, features.firstFrom) : replay.overwrite(log);
    }
    return mode.keepsHistory()
        ? log.splice(stored, timeOrder, features.firstFrom)
        : log.overwrite(stored);
  }

  /** Gathers a key's events, with what a snapshot says of the key. */
  private EventLog<T> log(KeyFacts<T> key, List<Event<T>> events) {
    EventLog<T> log = new EventLog<>(events, features.oldest, features.cells);
    if (features.snapshot.isEmpty()) {
      return log;
    }
    if (!key.isInSource()) {
      log.absentAt(features.snapshot, features.asOf);
    } else if (log.batchSize() > 0) {
      log.presentAt(
          features.snapshot, features.asOf, isClosedBetween(key.versions, log.lastTime()));
    }
    return log;
  }

  private static <E> List<E> orNone(@Nullable List<E> list) {
    return list == null ? Collections.emptyList() : list;
  }

  private @Nullable Problem problem(KeyFacts<T> key, @Nullable Problem ofEvents) {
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
    if (versions == null || time == null || features.asOf == null) {
      return false;
    }
    boolean endsLater = false;
    for (Version<T> version : versions) {
      T end = version.to();
      if (end == null || timeOrder.compare(end, features.asOf) > 0) {
        return false;
      }
      endsLater |= timeOrder.compare(end, time) > 0;
    }
    return endsLater;
  }
}
