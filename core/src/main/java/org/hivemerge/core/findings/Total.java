package org.hivemerge.core.findings;

import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The numbers of one finding. */
public final class Total implements Serializable {
  private static final long serialVersionUID = 1L;

  static final Total NONE = ofKeys(0);

  private final long keys;
  private final long sourceRows;
  private final long events;
  private final long covered;
  private final BigDecimal hashSum;

  public Total(long keys, long sourceRows, long events, long covered, BigDecimal hashSum) {
    this.keys = keys;
    this.sourceRows = sourceRows;
    this.events = events;
    this.covered = covered;
    this.hashSum = hashSum;
  }

  /** That of one row. */
  public static Total ofHash(@Nullable Long hash) {
    return new Total(1, 0, 0, 0, BigDecimal.valueOf(hash == null ? 0 : hash));
  }

  public static Total ofKeys(long keys) {
    return new Total(keys, 0, 0, 0, BigDecimal.ZERO);
  }

  /** Keys, or for a kind of edit its edits. */
  public long keys() {
    return keys;
  }

  public long sourceRows() {
    return sourceRows;
  }

  /** The source rows without their copies. */
  public long events() {
    return events;
  }

  /** The keys that a snapshot covers. */
  public long covered() {
    return covered;
  }

  public BigDecimal hashSum() {
    return hashSum;
  }

  Total plus(Total other) {
    return new Total(
        keys + other.keys,
        sourceRows + other.sourceRows,
        events + other.events,
        covered + other.covered,
        hashSum.add(other.hashSum));
  }
}
