package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;
import org.jspecify.annotations.Nullable;

/** What a count of all the target's rows finds. It runs if something else has written them. */
public enum StoredHash implements Finding {
  STORED_ROWS,
  WRONG_HASH,
  MISSING_HASH;

  /** Fewer wrong hashes may be a few rows that someone edited. */
  private static final int WRONG_BY_DESIGN = 20;

  /** Returns null if the stored hash is that of the row's values. */
  public static @Nullable StoredHash faultOf(@Nullable Long stored, @Nullable Long ofValues) {
    return stored == null ? MISSING_HASH : stored.equals(ofValues) ? null : WRONG_HASH;
  }

  public static long outdated(Findings findings) {
    return findings.keys(WRONG_HASH) + findings.keys(MISSING_HASH);
  }

  public static boolean mostAreWrong(Findings findings) {
    long wrong = findings.keys(WRONG_HASH);
    return wrong >= WRONG_BY_DESIGN && wrong > findings.keys(STORED_ROWS) - outdated(findings);
  }
}
