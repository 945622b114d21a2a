package org.hivemerge.core.columns;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;

/** How a source column becomes a target column, and whether its values need watching. */
public final class Cast implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Set<Kind> NUMBERS =
      EnumSet.of(Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL, Kind.FLOATING);
  private static final Set<Kind> TIMES = EnumSet.of(Kind.DATE, Kind.TIMESTAMP);

  private final ColumnType from;
  private final Column target;
  private final ColumnType to;

  public Cast(ColumnType from, Column target) {
    this.from = from;
    this.target = target;
    this.to = target.type();
  }

  public Column target() {
    return target;
  }

  /** False where Hive has no cast, or one whose meaning depends on settings, as number to time. */
  public boolean isPossible() {
    if (from.equals(to)) {
      return true;
    }
    if (from.kind() == Kind.OTHER || to.kind() == Kind.OTHER) {
      return false;
    }
    if (from.kind() == Kind.VOID) {
      return true;
    }
    if (from.kind() == Kind.INSTANT || to.kind() == Kind.INSTANT) {
      return false;
    }
    return from.kind() == Kind.TEXT
        || to.kind() == Kind.TEXT
        || (NUMBERS.contains(from.kind()) && NUMBERS.contains(to.kind()))
        || (TIMES.contains(from.kind()) && TIMES.contains(to.kind()));
  }

  public boolean converts() {
    return !from.equals(to);
  }

  /** Tells whether our own rules convert the value, because engines differ on such casts. */
  public boolean followsOwnRules() {
    return from.kind() == Kind.TEXT
        ? NUMBERS.contains(to.kind()) || TIMES.contains(to.kind())
        : NUMBERS.contains(from.kind()) && NUMBERS.contains(to.kind()) && !isWidening();
  }

  /** False if every value survives both the cast and its storing. */
  public boolean canLose() {
    return from.kind() != Kind.VOID && (!isWidening() || losesEmptyText() || to.holdsTimes());
  }

  /** Hive files the empty text under the partition of NULL. */
  public boolean losesEmptyText() {
    return target.isPartition() && to.kind() == Kind.TEXT;
  }

  /**
   * Tells whether the value becomes text, which then has to equal the whole of its printed form.
   */
  public boolean prints() {
    return to.kind() == Kind.TEXT && from.kind() != Kind.TEXT && from.kind() != Kind.BINARY;
  }

  public boolean printsDecimal() {
    return prints() && from.kind() == Kind.DECIMAL;
  }

  /** Names the column in a refusal. */
  public String label() {
    return (target.isPartition() ? "partition column " : "column ") + target + " " + to;
  }

  private boolean isWidening() {
    if (from.equals(to)) {
      return true;
    }
    switch (to.kind()) {
      case TEXT:
        return from.kind() == Kind.TEXT
            ? from.size() <= to.size()
            : to.equals(ColumnType.STRING) && from.kind() != Kind.BINARY;
      case BINARY:
        return true;
      case INTEGER:
      case FLOATING:
        return from.kind() == to.kind() && from.size() <= to.size();
      case DECIMAL:
        // No cast from DECIMAL is safe: vectorized, Hive 3 can misplace the point.
        return from.kind() == Kind.INTEGER
            && Long.toString(from.largestInteger()).length() <= to.size() - to.scale();
      default:
        return false;
    }
  }
}
