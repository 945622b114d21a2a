package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/**
 * What a look at the stored hashes finds. Hashes of other columns or types than today's would make
 * every row look changed. A sample is cheap, and only a wrong hash in it starts the search for
 * harm.
 */
public enum StoredHash implements Finding {
  RIGHT_HASH,
  WRONG_HASH,
  MISSING_HASH,
  /** A key whose new row has the very values of a stored one with another hash. */
  NEEDLESS,
  /** An updated key whose stored rows have all been hashed anew, and agree with their hashes. */
  CONFIRMED;

  /** Fewer wrong hashes may be a few rows that someone edited. */
  private static final int WRONG_BY_DESIGN = 20;

  /** A key that looks changed has a stored row, so no sample is empty. */
  public static boolean wasSampled(Findings findings) {
    return findings.has(RIGHT_HASH) || findings.has(WRONG_HASH) || findings.has(MISSING_HASH);
  }

  public static boolean needsSearch(Findings findings) {
    return findings.keys(WRONG_HASH) > 0;
  }

  public static boolean mostAreWrong(Findings findings) {
    long wrong = findings.keys(WRONG_HASH);
    return wrong >= WRONG_BY_DESIGN && wrong > findings.keys(RIGHT_HASH);
  }
}
