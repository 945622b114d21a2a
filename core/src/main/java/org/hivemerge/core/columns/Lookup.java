package org.hivemerge.core.columns;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Spelling;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.Mask;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Finds the tables and columns that options name, or refuses the option. */
public final class Lookup {
  private Lookup() {}

  public static TableSchema table(Catalog catalog, Option option, TableName name) {
    TableSchema table = catalog.find(name);
    if (table == null) {
      throw noSuchTable(option, name);
    }
    if (table.columns().size() > Limits.COLUMNS && option == Option.TARGET) {
      throw tooWide(table);
    }
    if (option == Option.TARGET) {
      requireUnmasked(catalog, name, column -> true);
    }
    return table;
  }

  public static Refusal noSuchTable(Option option, TableName name) {
    return option.refuse(
        "is " + name + ", but there is no such table. Check the name and its database.");
  }

  /** A table that a script may write. */
  public static TableSchema writableTarget(Catalog catalog, TableName name) {
    return requireWritable(catalog, table(catalog, Option.TARGET, name));
  }

  /** A masked value would be written as if it were real, and a hidden row would count as absent. */
  public static void requireUnmasked(Catalog catalog, TableName name, Predicate<String> isRead) {
    for (Mask mask : catalog.masks(name)) {
      boolean behindView = !mask.table().equals(name);
      if (behindView || mask.affects(isRead)) {
        throw Refusal.of(
            ErrorCode.MERGE_MASKED_TABLE,
            mask
                + " for this user"
                + (behindView ? ", and " + name + " reads it" : "")
                + ". Run the script as a user whom that policy exempts.");
      }
    }
  }

  static Refusal tooWide(TableSchema target) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_TARGET,
        target
            + " has "
            + target.columns().size()
            + " columns, but the limit is "
            + Limits.COLUMNS
            + ". Split the table.");
  }

  public static TableSchema requireWritable(Catalog catalog, TableSchema table) {
    if (table.kind() != TableSchema.Kind.WRITABLE) {
      throw Refusal.of(ErrorCode.MERGE_BAD_TARGET, table + " " + catalog.notWritable());
    }
    return table;
  }

  public static Column column(TableSchema table, Option option, String name) {
    Column column = table.column(name);
    if (column == null) {
      throw option.refuse(
          String.format(
              "names %s, but %s has no such column. The nearest name is %s. Name the right column%s.",
              name,
              table,
              Spelling.nearest(
                  name, table.columns().stream().map(Column::name).collect(Collectors.toList())),
              option == Option.VALID_FROM || option == Option.HASH ? ", or none" : ""));
    }
    return column;
  }

  /** Checks a predicate on one table, and returns the columns that it reads. */
  public static List<Column> columnsOf(
      Catalog catalog, TableSchema table, Option option, @Nullable String predicate) {
    if (predicate == null) {
      return new ArrayList<>();
    }
    Set<String> names;
    try {
      names = catalog.columnsOf(predicate);
    } catch (IllegalArgumentException malformed) {
      throw option.refuse(
          String.format(
              "is %s, but must be a SQL predicate on the columns of %s: %s.",
              Messages.quote(predicate), table, malformed.getMessage()));
    }
    List<Column> columns = new ArrayList<>();
    names.forEach(name -> columns.add(column(table, option, name)));
    Column alone = table.column(predicate.replace("`", "").toLowerCase(Locale.ROOT));
    if (alone != null && alone.type().kind() != ColumnType.Kind.BOOLEAN) {
      throw option.refuse(
          "names "
              + alone
              + ", which is "
              + alone.type()
              + " and not BOOLEAN. Compare it with a value.");
    }
    return columns;
  }
}
