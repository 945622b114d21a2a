package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.StoredTimes;

/** Casts, and the checks of what they lose, as SQL over the source's alias {@code s}. */
final class CastSql {
  static final String NO_LOSS = Sql.nullOf(ColumnType.STRING);

  /** A longer chain would take Hive long to compile. */
  private static final int MOST_COMPARISONS = 200;

  /** It holds a sign, a zero, the point and 38 digits. */
  private static final String ANY_DECIMAL = "VARCHAR(41)";

  private final HiveServer server;
  private final Function<Column, String> sourceValue;

  /** Takes the way from a column to its value in the source. */
  CastSql(HiveServer server, Function<Column, String> sourceValue) {
    this.server = server;
    this.sourceValue = sourceValue;
  }

  /** Selects the cast values under their names in the work tables. */
  String select(List<Cast> casts) {
    return Sql.list(casts, cast -> ofSource(cast) + " AS " + staged(cast.target()));
  }

  /** Describes a source row's values that the casts spoil, and is NULL if there are none. */
  String losses(Collection<Cast> casts) {
    Set<String> watched = new LinkedHashSet<>();
    // Hive compares whole vectors, and then calls the function for the few rows that are left.
    Set<String> early = new LinkedHashSet<>();
    for (Cast cast : casts) {
      if (cast.canLose()) {
        watched.add(lossArguments(cast));
      }
      if (!cast.converts() && cast.target().type().isTime()) {
        early.add(isEarly(cast));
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

  String apply(Cast cast, String value) {
    if (cast.followsOwnRules()) {
      return "merge_cast(" + value + ", " + Sql.text(cast.target().type().toString()) + ")";
    }
    return cast.converts()
        ? "CAST(" + whole(cast, value) + " AS " + cast.target().type() + ")"
        : value;
  }

  String ofSource(Cast cast) {
    return apply(cast, sourceColumn(cast));
  }

  /** A cast to VARCHAR keeps all of a DECIMAL's digits on any Hive. */
  private String whole(Cast cast, String value) {
    return cast.printsDecimal() && !server.printsDecimalsWhole()
        ? "CAST(" + value + " AS " + ANY_DECIMAL + ")"
        : value;
  }

  private String sourceColumn(Cast cast) {
    return sourceValue.apply(cast.target());
  }

  /** ORC changes none of the later times. */
  private String isEarly(Cast cast) {
    return sourceColumn(cast)
        + (cast.target().type().kind() == ColumnType.Kind.DATE
            ? " < DATE '" + StoredTimes.FIRST_GREGORIAN_DAY + "'"
            : " < TIMESTAMP '1970-01-01 00:00:00'");
  }

  private String lossArguments(Cast cast) {
    String value = sourceColumn(cast);
    String original = cast.prints() ? "CAST(" + whole(cast, value) + " AS STRING)" : value;
    String result = ofSource(cast);
    String kept =
        cast.losesEmptyText() ? "IF(length(" + result + ") = 0, NULL, " + result + ")" : result;
    return Sql.text(cast.label()) + ", " + original + ", " + kept;
  }
}
