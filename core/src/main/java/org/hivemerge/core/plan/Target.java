package org.hivemerge.core.plan;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Spelling;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A target that is fit for the merge, with the part that each of its columns plays. */
final class Target {
  private final TableSchema table;
  private final List<Column> bookkeeping = new ArrayList<>();
  private final List<Column> key = new ArrayList<>();
  private final Column hash;
  private final @Nullable History history;

  /** The columns and the time of a type 2 merge. */
  static final class History {
    final @Nullable Column validFrom;
    final Column validTo;

    /** A SQL literal. */
    final String asOf;

    /** The same for messages. */
    final String asOfText;

    private History(@Nullable Column validFrom, Column validTo, AsOf asOf) {
      this.validFrom = validFrom;
      this.validTo = validTo;
      this.asOf = asOf.literalFor(validTo);
      this.asOfText = asOf.textFor(validTo);
    }

    /** Versions that ended before the batch have no bearing on it. */
    String notEndedEarlier() {
      return "(" + stored(validTo) + " IS NULL OR " + stored(validTo) + " >= " + asOf + ")";
    }
  }

  Target(TableSchema table, MergeOptions options) {
    this.table = table;
    if (table.kind() != TableSchema.Kind.FULL_ACID) {
      throw new Refusal(
          MERGE_BAD_TARGET,
          table
              + " is not a full ACID table. Create the target STORED AS ORC, with"
              + " TBLPROPERTIES ('transactional'='true').");
    }
    hash = bookkeepingColumn(Option.HASH, options.hash());
    if (!hash.type().equals(ColumnType.BIGINT)) {
      throw wrongType(hash, "BIGINT, to hold row_hash");
    }
    String validTo = options.validTo();
    if (options.keepsHistory() && validTo != null) {
      history = history(options, validTo);
    } else {
      history = null;
      refuseHistoryColumn(Option.VALID_FROM, options.validFrom());
      refuseHistoryColumn(Option.VALID_TO, validTo);
    }
    options.key().forEach(name -> key.add(keyColumn(name)));
    for (Column column : table.columns()) {
      if (column.name().contains("${")) {
        throw new Refusal(
            MERGE_BAD_TARGET,
            "Hive reads the name of "
                + table
                + "'s column "
                + column
                + " as a variable. Rename it.");
      }
    }
  }

  /** A column in SQL, where the target has the alias {@code t}. */
  static String stored(Column column) {
    return "t." + Sql.name(column);
  }

  TableSchema table() {
    return table;
  }

  List<Column> key() {
    return Collections.unmodifiableList(key);
  }

  Column hash() {
    return hash;
  }

  /** Null for type 1. */
  @Nullable History history() {
    return history;
  }

  @Nullable Column validFrom() {
    return history == null ? null : history.validFrom;
  }

  /** The type of the versions' boundaries. Type 1 has none, and any type serves for its NULLs. */
  ColumnType timeType() {
    return history == null || history.validTo.type().kind() == Kind.INTEGER
        ? ColumnType.BIGINT
        : history.validTo.type();
  }

  boolean isBookkeeping(Column column) {
    return bookkeeping.contains(column);
  }

  /**
   * The columns that come from the source, in the order that they are hashed. Partition columns go
   * first, so that a column added to the table comes last and its NULLs leave the hashes alone.
   */
  List<Column> compared() {
    List<Column> partitions = new ArrayList<>();
    List<Column> others = new ArrayList<>();
    for (Column column : table.columns()) {
      if (!isBookkeeping(column)) {
        (column.isPartition() ? partitions : others).add(column);
      }
    }
    partitions.addAll(others);
    return partitions;
  }

  private History history(MergeOptions options, String validToName) {
    Column validTo = bookkeepingColumn(Option.VALID_TO, validToName);
    Kind kind = validTo.type().kind();
    if (kind != Kind.DATE && kind != Kind.TIMESTAMP && kind != Kind.INTEGER) {
      throw wrongType(validTo, "DATE, TIMESTAMP or an integer type");
    }
    if (validTo.layout() != Column.Layout.PLAIN) {
      throw new Refusal(
          MERGE_BAD_TARGET,
          table
              + " is partitioned or bucketed by "
              + validTo
              + ", so Hive cannot update it to close a version. Lay the table out by other columns.");
    }
    String validFromName = options.validFrom();
    Column validFrom =
        validFromName == null ? null : bookkeepingColumn(Option.VALID_FROM, validFromName);
    if (validFrom != null && !validFrom.type().equals(validTo.type())) {
      throw wrongType(validFrom, validTo.type() + ", like " + validTo);
    }
    return new History(validFrom, validTo, options.asOf());
  }

  /** Type 1 has no use for these options, but must not overwrite a table that keeps history. */
  private void refuseHistoryColumn(Option option, @Nullable String name) {
    if (name != null && table.column(name) != null) {
      throw option.refuse(
          "says that "
              + table
              + " keeps history in "
              + name
              + ", but "
              + Option.SCD
              + " is 1. Set it to 2, or leave "
              + option
              + " out.");
    }
  }

  private Column bookkeepingColumn(Option option, String name) {
    Column column = unclaimedColumn(option, name);
    bookkeeping.add(column);
    return column;
  }

  private Column keyColumn(String name) {
    Column column = unclaimedColumn(Option.KEY, name);
    if (column.type().kind() == Kind.OTHER) {
      throw Option.KEY.refuse(
          "names " + table + "'s column " + column + ", which is nested. Use plain columns.");
    }
    return column;
  }

  private Column unclaimedColumn(Option option, String name) {
    Column column = table.column(name);
    if (column == null) {
      throw option.refuse(
          "is "
              + name
              + ", but "
              + table
              + " has no such column. The nearest name is "
              + Spelling.nearest(name, Sql.each(table.columns(), Column::name))
              + ". Name the right column"
              + (option == Option.VALID_FROM ? ", or none." : "."));
    }
    if (isBookkeeping(column)) {
      throw option.refuse(
          "names " + table + "'s column " + name + ", which another option uses. Name another.");
    }
    return column;
  }

  private Refusal wrongType(Column column, String wanted) {
    return new Refusal(
        MERGE_BAD_TARGET,
        table
            + "'s column "
            + column
            + " is "
            + column.type()
            + ", but must be "
            + wanted
            + ". Change the table, or name another column.");
  }
}
