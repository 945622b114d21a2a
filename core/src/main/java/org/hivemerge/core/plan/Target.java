package org.hivemerge.core.plan;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A target that is fit for the merge, with the part that each of its columns plays. */
final class Target {
  private final TableSchema table;
  private final List<Column> bookkeeping = new ArrayList<>();
  private final Set<String> uncompared = new HashSet<>();
  private final Key key;
  private final Column hash;
  private final @Nullable History history;
  private final boolean splices;

  Target(TableSchema table, MergeOptions options) {
    this.table = Lookup.requireFullAcid(table);
    hash = bookkeepingColumn(Option.HASH, options.hash());
    if (!hash.type().equals(ColumnType.BIGINT)) {
      throw wrongType(hash, "BIGINT, to hold row_hash");
    }
    String validTo = options.validTo();
    if (options.keepsHistory() && validTo != null) {
      history = history(options, validTo);
      uncompared.addAll(options.sequence());
    } else {
      history = null;
      refuseHistoryColumn(Option.VALID_FROM, options.validFrom());
      refuseHistoryColumn(Option.VALID_TO, validTo);
    }
    splices = history != null && !options.sequence().isEmpty();
    options.key().forEach(name -> unclaimedColumn(Option.KEY, name));
    key = new Key(table, options.key());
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

  Key key() {
    return key;
  }

  Column hash() {
    return hash;
  }

  /** Null for type 1. */
  @Nullable History history() {
    return history;
  }

  /** Tells whether events can change any version of a key, and not just its last. */
  boolean splices() {
    return splices;
  }

  @Nullable Column validFrom() {
    return history == null ? null : history.validFrom;
  }

  /**
   * The type in which the rule sees boundaries. Type 1 has none, and any type serves for its NULLs.
   */
  ColumnType timeType() {
    return history == null || history.validTo.type().kind() == Kind.INTEGER
        ? ColumnType.BIGINT
        : history.validTo.type();
  }

  boolean isBookkeeping(Column column) {
    return bookkeeping.contains(column);
  }

  /**
   * The columns that come from the source. Partition columns go first, so that a column added to
   * the table comes last and its NULLs leave the hashes alone.
   */
  List<Column> values() {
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

  /** Those of them that are hashed, in that order. */
  List<Column> compared() {
    List<Column> compared = values();
    compared.removeIf(column -> uncompared.contains(column.name()));
    return compared;
  }

  /**
   * The conditions that join stored rows to a work table's row, which names them by its key and by
   * one of these two.
   *
   * @param joins a {@link StagedEdit.Joins}
   * @param start a version's start, if events are spliced
   */
  List<String> rowsOf(String alias, String joins, String start) {
    List<String> conditions = key.joins(Target::stored, alias);
    if (history == null) {
      conditions.add(joins + " = " + Sql.word(StagedEdit.Joins.OPEN));
    } else if (splices) {
      // An equality, because a busy key has many rows on both sides.
      String from = stored(Objects.requireNonNull(history.validFrom));
      conditions.add(String.format("IF(%s <= %s, NULL, %2$s) = %s", history.end(), from, start));
    } else {
      conditions.add(history.notEndedEarlier());
      conditions.add(
          String.format(
              "IF(%s = %s, %s, %s) = %s",
              history.end(),
              history.asOf(),
              Sql.word(StagedEdit.Joins.ENDED),
              Sql.word(StagedEdit.Joins.OPEN),
              joins));
    }
    return conditions;
  }

  private History history(MergeOptions options, String validToName) {
    Column validTo = bookkeepingColumn(Option.VALID_TO, validToName);
    if (!validTo.type().isTime() && validTo.type().kind() != Kind.INTEGER) {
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
          String.format(
              "says that %s keeps history in %s, but %s is 1. Set it to 2, or leave %s out.",
              table, name, Option.SCD, option));
    }
  }

  private Column bookkeepingColumn(Option option, String name) {
    Column column = unclaimedColumn(option, name);
    bookkeeping.add(column);
    return column;
  }

  private Column unclaimedColumn(Option option, String name) {
    Column column = Lookup.column(table, option, name);
    if (isBookkeeping(column)) {
      throw option.refuse(
          "names " + table + "'s column " + name + ", which another option uses. Name another.");
    }
    return column;
  }

  private Refusal wrongType(Column column, String wanted) {
    return new Refusal(
        MERGE_BAD_TARGET,
        String.format(
            "%s's column %s is %s, but must be %s. Change the table, or name another column.",
            table, column, column.type(), wanted));
  }
}
