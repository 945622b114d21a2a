package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The narrow rows of one table. */
final class SideSql {
  final NarrowRow.Side side;
  private final Map<RuleField, String> values = new EnumMap<>(RuleField.class);
  private final @Nullable Function<Column, String> key;
  private final String from;

  /** Takes the way to the key's values, if the table has them, and what follows FROM. */
  SideSql(NarrowRow.Side side, @Nullable Function<Column, String> key, String... from) {
    this.side = side;
    this.key = key;
    this.from = Sql.lines(from);
    values.put(RuleField.SIDE, Sql.word(side));
  }

  SideSql with(RuleField field, String value) {
    values.put(field, value);
    return this;
  }

  SideSql withIf(boolean isNeeded, RuleField field, Supplier<String> value) {
    return isNeeded ? with(field, value.get()) : this;
  }

  Set<RuleField> fields() {
    return values.keySet();
  }

  /** Its own fields alone, for a work table. */
  String select(List<Column> keyColumns) {
    return select(
        key == null ? Collections.emptyList() : keyColumns, fields(), field -> ColumnType.STRING);
  }

  /** It has NULL wherever it gives no value. */
  String select(
      List<Column> keyColumns, Set<RuleField> fields, Function<RuleField, ColumnType> types) {
    List<String> selected =
        Sql.each(
            keyColumns,
            column ->
                named(
                    key == null ? Sql.nullOf(column.type()) : key.apply(column),
                    ColumnNames.staged(column)));
    fields.forEach(
        field ->
            selected.add(
                named(values.getOrDefault(field, Sql.nullOf(types.apply(field))), field.label())));
    return Sql.lines(Sql.select(selected), "FROM " + from);
  }

  /** The same rows, once they are in a work table. */
  SideSql readFrom(TableName table) {
    SideSql copy = new SideSql(side, key == null ? null : ColumnNames::staged, Sql.name(table));
    fields().forEach(field -> copy.with(field, field.label()));
    return copy;
  }

  private static String named(String value, String name) {
    return value.equals(name) ? name : value + " AS " + name;
  }
}
