package org.hivemerge.core.timeline;

import org.jspecify.annotations.Nullable;

/** What an event does to a key. */
public enum Outcome implements Finding {
  INSERT,
  UPDATE,
  UNCHANGED,
  DELETE;

  /** Compares the wanted state of a key with the stored one. A null hash stands for no row. */
  public static <H> Outcome of(@Nullable H wanted, @Nullable H stored) {
    if (wanted == null) {
      return stored == null ? UNCHANGED : DELETE;
    }
    if (stored == null) {
      return INSERT;
    }
    return wanted.equals(stored) ? UNCHANGED : UPDATE;
  }

  /** Names a change that may have touched any of a key's versions. */
  public static Outcome ofChange(boolean wasOpen, boolean hadVersions, boolean isOpen) {
    if (wasOpen) {
      return isOpen ? UPDATE : DELETE;
    }
    return isOpen || !hadVersions ? INSERT : UPDATE;
  }
}
