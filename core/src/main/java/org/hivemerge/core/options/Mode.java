package org.hivemerge.core.options;

/**
 * Which rule a merge applies to each key. The options {@code scd} and {@code sequence} choose it.
 */
public enum Mode {
  /** The key's row is overwritten by the batch's. */
  TYPE_1,
  /** The batch's row starts a new version at {@code as_of}. */
  TYPE_2,
  /** The key's row is that of its last event, whichever batch brought it. */
  TYPE_1_EVENTS,
  /** Each event takes its place among the key's versions, however late it comes. */
  TYPE_2_EVENTS;

  public static Mode of(boolean keepsHistory, boolean hasSequence) {
    if (keepsHistory) {
      return hasSequence ? TYPE_2_EVENTS : TYPE_2;
    }
    return hasSequence ? TYPE_1_EVENTS : TYPE_1;
  }

  /** The value of the option {@code scd}. */
  public int scd() {
    return keepsHistory() ? 2 : 1;
  }

  public boolean keepsHistory() {
    return this == TYPE_2 || this == TYPE_2_EVENTS;
  }

  /** False if a batch holds one event for each key, and no event is remembered. */
  public boolean hasSequence() {
    return this == TYPE_1_EVENTS || this == TYPE_2_EVENTS;
  }

  /** Tells whether events can change any version of a key, and not just its last. */
  public boolean splices() {
    return this == TYPE_2_EVENTS;
  }
}
