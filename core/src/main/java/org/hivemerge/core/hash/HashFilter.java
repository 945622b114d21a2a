package org.hivemerge.core.hash;

import java.io.Serializable;

/** Lets through all hashes that were added, and few others. It is a bloom filter with one probe. */
public final class HashFilter implements Serializable {
  private static final long serialVersionUID = 1L;

  /** At most one in so many other hashes passes. */
  private static final int BITS_PER_HASH = 32;

  private final long[] words;

  /** Takes the number of hashes to come, which may be up to 16 million. */
  public HashFilter(int hashes) {
    words = new long[Integer.highestOneBit(Math.max(1, hashes)) * 2 * BITS_PER_HASH / Long.SIZE];
  }

  public void add(long hash) {
    words[wordOf(hash)] |= 1L << hash;
  }

  public boolean mayHold(long hash) {
    return (words[wordOf(hash)] & (1L << hash)) != 0;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> Integer.SIZE) & (words.length - 1);
  }
}
