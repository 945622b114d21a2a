package org.hivemerge.core.timeline;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the pass over narrow rows has gathered on one key. Its reader fills it in. */
public final class Evidence<T> {
  /** Of the key's source rows, where a delete has the hash of its key. Null if there are none. */
  public @Nullable Long leastHash;

  public @Nullable Long greatestHash;
  public boolean lossy;
  public boolean unfitKey;
  public boolean deletes;

  /** A snapshot covers the key, so it is deleted if the source lacks it. */
  public boolean covered;

  /** Null if one of them lacks its hash. */
  public @Nullable List<Version<T>> versions = Collections.emptyList();

  /** With a sequence, those of the batch and of the memory. Null if one of them lacks its order. */
  public @Nullable List<Event<T>> events = Collections.emptyList();
}
