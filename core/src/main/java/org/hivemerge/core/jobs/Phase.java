package org.hivemerge.core.jobs;

import java.util.function.Supplier;

/**
 * One step of a {@link Job}. It may go by what the earlier ones have found, and by nothing newer.
 */
public final class Phase {
  public final String name;

  /** It needs the job's writes to have committed. */
  public final boolean followsCommit;

  private final Supplier<String> work;

  /** The work returns a line of progress, or the empty text if there is nothing to tell. */
  public Phase(String name, Supplier<String> work) {
    this(name, work, false);
  }

  private Phase(String name, Supplier<String> work, boolean followsCommit) {
    this.name = name;
    this.work = work;
    this.followsCommit = followsCommit;
  }

  static Phase afterCommit(String name, Supplier<String> work) {
    return new Phase(name, work, true);
  }

  public String run() {
    return work.get();
  }
}
