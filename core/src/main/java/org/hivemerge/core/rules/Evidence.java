package org.hivemerge.core.rules;

import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.hivemerge.core.timeline.Event;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** What the pass over narrow rows has gathered on one key. Its reader fills it in. */
public final class Evidence<T> {
  /** So many fit into a heap of 1 GB. */
  public static final int MOST_EVENTS_AND_VERSIONS = 500_000;

  /** Of the key's source rows, where a delete has the hash of its key. Null if there are none. */
  public @Nullable Long leastHash;

  public @Nullable Long greatestHash;
  public long sourceRows;

  /** Describes a value of those rows that its cast spoils. Null if there is none. */
  public @Nullable String loss;

  public boolean unfitKey;
  public boolean deletes;
  public boolean erased;

  /** The reader has left rows out, because the key is past the limit. */
  public boolean isCutShort;

  /** A snapshot covers the key, so it is deleted if the source lacks it. */
  public boolean covered;

  /** Null if one of them lacks its hash. */
  public @Nullable List<Version<T>> versions = Collections.emptyList();

  /** With a sequence, those of the batch and of the memory. Null if one of them lacks its order. */
  public @Nullable List<Event<T>> events = Collections.emptyList();

  // Few keys need these, so they are read on demand.
  public Supplier<List<String>> lossyColumns = Collections::emptyList;
  public Supplier<String> shown = () -> "";
  public Supplier<List<String>> storedPartitions = Collections::emptyList;
  public Supplier<List<String>> sourcePartitions = Collections::emptyList;

  public boolean isInSource() {
    return leastHash != null;
  }

  /** Without a sequence or a stack, the events are copies of one. */
  boolean isTooLong(boolean hasManyEvents) {
    return isCutShort
        || (versions == null ? 0 : versions.size())
                + (events == null || !hasManyEvents ? 0 : events.size())
            > MOST_EVENTS_AND_VERSIONS;
  }
}
