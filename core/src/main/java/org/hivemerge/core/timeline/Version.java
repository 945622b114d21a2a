package org.hivemerge.core.timeline;

import org.jspecify.annotations.Nullable;

/** What the rule needs of a stored row: its hash, and the half-open interval in which it holds. */
public final class Version<T> {
  private final long hash;
  private final @Nullable T from;
  private final @Nullable T to;

  /**
   * Describes a stored row.
   *
   * @param from null if the table keeps no start: the version starts where its predecessor ends
   * @param to null for the open version, and for a type 1 row
   */
  public Version(long hash, @Nullable T from, @Nullable T to) {
    this.hash = hash;
    this.from = from;
    this.to = to;
  }

  public long hash() {
    return hash;
  }

  public @Nullable T from() {
    return from;
  }

  public @Nullable T to() {
    return to;
  }

  public boolean isOpen() {
    return to == null;
  }

  @Override
  public String toString() {
    return hash + "[" + from + "," + to + ")";
  }
}
