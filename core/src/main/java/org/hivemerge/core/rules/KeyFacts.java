package org.hivemerge.core.rules;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.EventLog;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Losses;
import org.jspecify.annotations.Nullable;

/** What a merge knows of one key. */
final class KeyFacts<T> {

  /** Of the key's source rows, where a delete has the hash of its key. Null if there are none. */
  @Nullable Long leastHash;

  @Nullable Long greatestHash;
  long sourceRows;

  /** Describes a value of those rows that its cast spoils. Null if there is none. */
  @Nullable String loss;

  boolean unfitKey;
  boolean deletes;
  boolean erased;

  /** Rows were left out, because the key is past the limit. */
  boolean isCutShort;

  /** A snapshot or a truncation covers the key, so it can be deleted if the source lacks it. */
  boolean covered;

  /** Null if one of them lacks its hash. */
  @Nullable List<Version<T>> versions = Collections.emptyList();

  /** Those of them that lie outside a snapshot's scope. It is filled only for a restatement. */
  Set<Version<T>> outOfScope = Collections.emptySet();

  /** With a sequence, those of the batch and of the memory. Null if one of them lacks its order. */
  @Nullable List<Event<T>> events = Collections.emptyList();

  /** Those events in their order. Null if the merge needs none, or the key is past the limit. */
  @Nullable EventLog<T> log;

  /** The columns in which the source rows lose something. */
  List<String> lossyColumns = Collections.emptyList();

  /** Tells whether the row's hash is the least or the greatest so far. */
  boolean addSource(NarrowRow<?> row) {
    long hash = row.hash == null ? 0 : row.hash;
    boolean isLeast = leastHash == null || hash < leastHash;
    boolean isGreatest = greatestHash == null || hash > greatestHash;
    leastHash = isLeast ? Long.valueOf(hash) : leastHash;
    greatestHash = isGreatest ? Long.valueOf(hash) : greatestHash;
    sourceRows++;
    deletes |= row.deletes;
    if (row.loss != null) {
      loss = loss == null || row.loss.compareTo(loss) < 0 ? row.loss : loss;
      lossyColumns =
          Stream.concat(
                  lossyColumns.stream(), Losses.split(row.loss).stream().map(Losses::columnIn))
              .distinct()
              .collect(Collectors.toList());
    }
    return isLeast || isGreatest;
  }

  boolean isInSource() {
    return leastHash != null;
  }
}
