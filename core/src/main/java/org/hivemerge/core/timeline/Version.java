package org.hivemerge.core.timeline;

import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/** What the rule needs of a stored row: its hash, and the half-open interval in which it holds. */
public final class Version<T> {
  private final long hash;
  private final long storedHash;
  private final @Nullable T from;
  private final @Nullable T to;
  private final @Nullable Long id;
  private final Cells values;

  /**
   * Describes a stored row.
   *
   * @param from null if the table keeps no start: the version starts where its predecessor ends
   * @param to null for the open version, and for a type 1 row
   */
  public Version(long hash, @Nullable T from, @Nullable T to) {
    this(hash, hash, from, to, null, Cells.NONE);
  }

  private Version(
      long hash,
      long storedHash,
      @Nullable T from,
      @Nullable T to,
      @Nullable Long id,
      Cells values) {
    this.hash = hash;
    this.storedHash = storedHash;
    this.from = from;
    this.to = to;
    this.id = id;
    this.values = values;
  }

  public Version<T> withId(@Nullable Long newId) {
    return new Version<>(hash, storedHash, from, to, newId, values);
  }

  public Version<T> withValues(Cells newValues) {
    return new Version<>(hash, storedHash, from, to, id, newValues);
  }

  public Version<T> endingAt(@Nullable T end) {
    return new Version<>(hash, storedHash, from, end, id, values);
  }

  Version<T> comparedBy(long identity) {
    return new Version<>(identity, storedHash, from, to, id, values);
  }

  /** What the row's hash column holds, even if the rule compares its values instead. */
  public long storedHash() {
    return storedHash;
  }

  /** Null if the row has none yet. */
  public @Nullable Long id() {
    return id;
  }

  public Cells values() {
    return values;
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
