package org.hivemerge.core.timeline;

/** One change to one row of the target. */
public final class Edit<T> {
  /** The kinds of change. Times are the event's. */
  public enum Action {
    /** Adds the version, open. */
    ADD,
    /** Ends the open version. */
    CLOSE,
    /** Takes away the version's end. */
    REOPEN,
    /** Deletes the version's row. */
    REMOVE
  }

  private final Action action;
  private final Version<T> version;

  Edit(Action action, Version<T> version) {
    this.action = action;
    this.version = version;
  }

  public Action action() {
    return action;
  }

  /** The version to add, or the stored one to change. */
  public Version<T> version() {
    return version;
  }

  @Override
  public String toString() {
    return action + " " + version;
  }
}
