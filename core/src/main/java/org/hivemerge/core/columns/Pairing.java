package org.hivemerge.core.columns;

import static org.hivemerge.core.error.ErrorCode.MERGE_SCHEMA_MISMATCH;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;

/** Pairs the source's columns with the target's, by name. */
public final class Pairing {
  private Pairing() {}

  /**
   * Returns the source's columns that are to be added to the target.
   *
   * @param named source columns that options name, which the target need not have
   */
  public static List<Column> newColumns(
      TableSchema source, TableSchema target, MergeOptions options, Set<String> named) {
    List<Column> added = new ArrayList<>();
    for (Column column : source.columns()) {
      if (options.is(Option.NEW_COLUMNS, "add") && isSourceOnly(column, target, named)) {
        if (column.type().kind() == ColumnType.Kind.VOID) {
          throw Refusal.of(
              MERGE_SCHEMA_MISMATCH,
              source + "'s new column " + column + " has no type. Cast it in the view.");
        }
        added.add(new Column(column.name(), column.type()));
      }
    }
    return added;
  }

  /** Returns a cast for each of the target's values that the source has, or refuses the schemas. */
  static List<Cast> pair(
      TableSchema source, Target target, MergeOptions options, Set<String> named) {
    target.key().columns().forEach(key -> keyIn(source, key));
    refuseOneSidedColumns(source, target, options, named);
    List<Cast> casts = new ArrayList<>();
    for (Column column : target.values()) {
      Column paired = source.column(column.name());
      if (paired != null) {
        casts.add(cast(source, paired, target.table(), column));
      }
    }
    return casts;
  }

  public static List<Cast> keyCasts(TableSchema source, TableSchema target, Key key) {
    List<Cast> casts = new ArrayList<>();
    for (Column column : key.columns()) {
      casts.add(cast(source, keyIn(source, column), target, column));
    }
    return casts;
  }

  /** The target's values that the source lacks, and that are not ignored. */
  static List<Column> targetOnly(TableSchema source, Target target, MergeOptions options) {
    List<Column> columns = target.values();
    columns.removeIf(
        column ->
            source.column(column.name()) != null
                || options.list(Option.IGNORE).contains(column.name()));
    return columns;
  }

  private static Column keyIn(TableSchema source, Column key) {
    Column paired = source.column(key.name());
    if (paired == null) {
      throw Option.KEY.refuse(
          "names " + key + ", but " + source + " has no such column. Add it through a view.");
    }
    return paired;
  }

  private static boolean isSourceOnly(Column column, TableSchema target, Set<String> named) {
    return target.column(column.name()) == null && !named.contains(column.name());
  }

  private static void refuseOneSidedColumns(
      TableSchema source, Target target, MergeOptions options, Set<String> named) {
    List<Column> sourceOnly = new ArrayList<>();
    List<Column> reserved = new ArrayList<>();
    for (Column column : source.columns()) {
      Column paired = target.table().column(column.name());
      if (isSourceOnly(column, target.table(), named) && options.is(Option.NEW_COLUMNS, "refuse")) {
        sourceOnly.add(column);
      } else if (paired != null && target.isBookkeeping(paired) && !named.contains(column.name())) {
        reserved.add(column);
      }
    }
    List<Column> targetOnly = targetOnly(source, target, options);
    boolean looksLikeHistory =
        !target.mode().keepsHistory() && targetOnly.contains(target.table().column("valid_to"));
    if (options.patchesAll() && !looksLikeHistory) {
      targetOnly.clear();
    }
    List<String> faults = new ArrayList<>();
    if (!sourceOnly.isEmpty()) {
      faults.add(
          source + " has " + Messages.list(sourceOnly) + ", which " + target.table() + " lacks.");
    }
    if (!targetOnly.isEmpty()) {
      faults.add(
          target.table() + " has " + Messages.list(targetOnly) + ", which " + source + " lacks.");
    }
    if (!reserved.isEmpty()) {
      faults.add(source + " has " + Messages.list(reserved) + ", which the merge fills in itself.");
    }
    if (!faults.isEmpty()) {
      faults.add(
          looksLikeHistory
              ? "If the target keeps history, set " + Option.SCD + " to 2."
              : "Alter the target, merge from a view that has exactly its columns, or set "
                  + (sourceOnly.isEmpty() ? Option.IGNORE : Option.NEW_COLUMNS)
                  + ".");
      throw Refusal.of(MERGE_SCHEMA_MISMATCH, String.join(" ", faults));
    }
  }

  private static Cast cast(TableSchema source, Column from, TableSchema target, Column to) {
    Cast cast = new Cast(from.type(), to);
    if (!cast.isPossible()) {
      throw Refusal.of(
          MERGE_SCHEMA_MISMATCH,
          "Column "
              + to
              + " is "
              + from.type()
              + " in "
              + source
              + " and "
              + to.type()
              + " in "
              + target
              + ", and no safe cast joins them. Convert it in a view.");
    }
    return cast;
  }
}
