package org.hivemerge.core.plan;

import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.values.StoredTimes;
import org.jspecify.annotations.Nullable;

/** How a source column becomes a target column, and whether its values need watching. */
final class Cast {
  static final String NO_LOSS = "CAST(NULL AS STRING)";

  /** A longer chain would take Hive long to compile. */
  private static final int MOST_COMPARISONS = 200;

  private static final Set<Kind> NUMBERS =
      EnumSet.of(Kind.BOOLEAN, Kind.INTEGER, Kind.DECIMAL, Kind.FLOATING);
  private static final Set<Kind> TIMES = EnumSet.of(Kind.DATE, Kind.TIMESTAMP);

  private final ColumnType from;
  private final Column target;
  private final ColumnType to;

  Cast(ColumnType from, Column target) {
    this.from = from;
    this.target = target;
    this.to = target.type();
  }

  Column target() {
    return target;
  }

  /** False where Hive has no cast, or one whose meaning depends on settings, as number to time. */
  boolean isPossible() {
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

  boolean converts() {
    return !from.equals(to);
  }

  String apply(String value) {
    return converts() ? "CAST(" + value + " AS " + to + ")" : value;
  }

  /**
   * The cast value of the source's column of that name, where the source has the alias {@code s}.
   */
  String ofSource() {
    return apply(sourceColumn());
  }

  String sourceColumn() {
    return "s." + Sql.name(target);
  }

  /**
   * Describes a source row's first value that one of the casts spoils, and is NULL if there is
   * none.
   */
  static String firstLoss(Collection<Cast> casts) {
    Set<String> watched = new LinkedHashSet<>();
    // Hive compares whole vectors, and then calls the function for the few rows that are left.
    Set<String> early = new LinkedHashSet<>();
    for (Cast cast : casts) {
      String arguments = cast.lossArguments(cast.sourceColumn());
      if (arguments != null) {
        watched.add(arguments);
      }
      String isEarly = cast.isEarly();
      if (isEarly != null) {
        early.add(isEarly);
      }
    }
    if (watched.isEmpty()) {
      return NO_LOSS;
    }
    String loss = "merge_loss(\n" + Sql.indent(String.join(",\n", watched)) + ")";
    return early.size() < watched.size() || early.size() > MOST_COMPARISONS
        ? loss
        : "IF(" + String.join("\n  OR ", early) + ",\n" + Sql.indent(loss) + ", NULL)";
  }

  /** Null unless the column is a time that needs no cast. ORC changes none of the later ones. */
  private @Nullable String isEarly() {
    if (converts() || !to.isTime()) {
      return null;
    }
    return sourceColumn()
        + (to.kind() == Kind.DATE
            ? " < DATE '" + StoredTimes.FIRST_GREGORIAN_DAY + "'"
            : " < TIMESTAMP '1970-01-01 00:00:00'");
  }

  /** The arguments of merge_loss for this column, or null if every value survives. */
  @Nullable String lossArguments(String value) {
    // Hive files '' under the partition of NULL.
    boolean losesEmptyText = target.isPartition() && to.kind() == Kind.TEXT;
    if (from.kind() == Kind.VOID || (isWidening() && !losesEmptyText && !to.holdsTimes())) {
      return null;
    }
    boolean printed =
        to.kind() == Kind.TEXT && from.kind() != Kind.TEXT && from.kind() != Kind.BINARY;
    String original = printed ? "CAST(" + value + " AS STRING)" : value;
    String cast = apply(value);
    String stored = losesEmptyText ? "IF(length(" + cast + ") = 0, NULL, " + cast + ")" : cast;
    String label = (target.isPartition() ? "partition column " : "column ") + target + " " + to;
    return Sql.text(label) + ", " + original + ", " + stored;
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
