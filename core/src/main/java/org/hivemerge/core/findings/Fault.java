package org.hivemerge.core.findings;

import java.util.Locale;
import org.hivemerge.core.timeline.Finding;

/** What a check can find wrong with a key. They are in the order in which it prints them. */
public enum Fault implements Finding {
  DUPLICATE_ID,
  EMPTY_INTERVAL,
  INVERTED_INTERVAL,
  MISSING_ID,
  MISSING_START,
  NEEDLESS_VERSION,
  NULL_KEY,
  OVERLAP,
  STALE_HASH,
  TWO_OPEN_ROWS,
  WRONG_CURRENT;

  public static final int KEYS_SHOWN = 100;

  /** Some of a merge's problems have the same names. */
  @Override
  public String label() {
    return "fault_" + this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
