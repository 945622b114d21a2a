package org.hivemerge.hive.sql;

import java.util.Optional;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.schema.ColumnType;

/** Converts between a table's own {@link Boundaries} and those of the rules, where they differ. */
final class BoundarySql {
  private final History history;
  private final Boundaries boundaries;

  BoundarySql(History history) {
    this.history = history;
    boundaries = history.boundaries();
  }

  String cut(String time) {
    return boundaries.type().equals(ColumnType.TIMESTAMP) ? convert("cut", time) : time;
  }

  String readStart(String stored) {
    return convert("read_start", stored);
  }

  /** Once it is converted, the end of an open version is NULL. */
  String readEnd(String stored) {
    return convert("read_end", stored);
  }

  String writeStart(String time) {
    return convert("write_start", time);
  }

  String writeEnd(String time) {
    return convert("write_end", time);
  }

  private String convert(String job, String value) {
    if (!boundaries.areConverted()) {
      return value;
    }
    return String.format(
        "merge_boundary(%s, %s, %s, %s, %s, %s)",
        Sql.text(job),
        value,
        Sql.text(boundaries.storedType().toString()),
        textOf(boundaries.format()),
        textOf(boundaries.unit()),
        textOf(history.openEnd().map(end -> end.textFor(history.time()))));
  }

  private static String textOf(Optional<?> option) {
    return Sql.text(option.map(Object::toString).orElse(""));
  }
}
