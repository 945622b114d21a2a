package org.hivemerge.core.hash;

import java.io.Serializable;

/**
 * Lets through all hashes that were added, and few others. It is a bloom filter whose three bits
 * for a hash share a word.
 */
public final class HashFilter implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Fewer than one in 300 other hashes then pass. */
  private static final int BITS_PER_HASH = 32;

  private final long[] words;

  /** Takes the number of hashes to come, which may be up to 16 million. */
  public HashFilter(int hashes) {
    words = new long[Integer.highestOneBit(Math.max(1, hashes)) * 2 * BITS_PER_HASH / Long.SIZE];
  }

  public void add(long hash) {
    words[wordOf(hash)] |= bitsOf(hash);
  }

  public boolean mayHold(long hash) {
    return (~words[wordOf(hash)] & bitsOf(hash)) == 0;
  }

  private static long bitsOf(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
  }

  private int wordOf(long hash) {
    return (int) (hash >>> Integer.SIZE) & (words.length - 1);
  }
}
