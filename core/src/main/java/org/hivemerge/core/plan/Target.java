package org.hivemerge.core.plan;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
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
  private final @Nullable Column hash;
  private final @Nullable History history;
  private final boolean splices;
  private final List<Column> added;
  private final String nullPartition;
  private final boolean vectorizesHash;

  /** Takes the columns that are yet to be added, and treats the table as if it had them. */
  Target(
      TableSchema stored,
      List<Column> added,
      MergeOptions options,
      Catalog catalog,
      RunValues values) {
    this.table = stored.with(added);
    this.added = added;
    if (table.columns().size() > Limits.COLUMNS) {
      throw Lookup.tooWide(table);
    }
    nullPartition =
        Objects.toString(
            catalog.setting("hive.exec.default.partition.name"), "__HIVE_DEFAULT_PARTITION__");
    // An earlier install.hql did not create it.
    vectorizesHash = catalog.hasFunction("merge_vectorized");
    hash = optionalColumn(Option.HASH, options.hash());
    if (hash != null && !hash.type().equals(ColumnType.BIGINT)) {
      throw wrongType(hash, "BIGINT, to hold row_hash")
          .followedBy(
              "For a hash of another kind, set "
                  + Option.HASH
                  + " to none and list it in "
                  + Option.IGNORE
                  + ".");
    }
    String validTo = options.validTo();
    if (options.keepsHistory() && validTo != null) {
      history = history(options, validTo, values);
      uncompared.addAll(options.sequence());
    } else {
      history = null;
      refuseHistoryColumn(Option.VALID_FROM, options.validFrom());
      refuseHistoryColumn(Option.VALID_TO, validTo);
    }
    splices = history != null && !options.sequence().isEmpty();
    options.key().forEach(name -> unclaimedColumn(Option.KEY, name));
    key = new Key(table, options.key(), catalog);
    options.ignore().forEach(name -> uncompared.add(unclaimedColumn(Option.IGNORE, name).name()));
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

  /** Null if the target stores none. */
  @Nullable Column hash() {
    return hash;
  }

  String storedHash() {
    return hash == null ? computedHash() : stored(hash);
  }

  /** The hash that a stored row's values have today. */
  String computedHash() {
    List<Column> present = compared();
    present.removeAll(added);
    return hashOf(present, Target::stored);
  }

  /** Hive reads a NULL in a partition column of text back as the name of its partition. */
  String hashOf(List<Column> columns, Function<Column, String> value) {
    Function<Column, String> plain =
        column ->
            column.isPartition() && column.type().kind() == Kind.TEXT
                ? String.format(
                    "IF(%s = %s, NULL, %1$s)", value.apply(column), Sql.text(nullPartition))
                : value.apply(column);
    String call = "row_hash(" + Sql.list(Sql.each(columns, plain)) + ")";
    return vectorizesHash ? "merge_vectorized(" + call + ")" : call;
  }

  String nullPartition() {
    return nullPartition;
  }

  List<Column> added() {
    return added;
  }

  /** Null if there is nothing to add. */
  @Nullable String addColumns() {
    if (added.isEmpty()) {
      return null;
    }
    return "ALTER TABLE "
        + Sql.name(table.name())
        + " ADD COLUMNS ("
        + Sql.list(Sql.each(added, column -> Sql.name(column) + " " + column.type()))
        + ")"
        + (table.columns().stream().anyMatch(Column::isPartition) ? " CASCADE" : "");
  }

  /** Tells whether stored rows may have to be written anew. */
  boolean copiesRows() {
    return splices || (history != null && history.endsByRewriting());
  }

  boolean isCompared(Column column) {
    return !isBookkeeping(column) && !uncompared.contains(column.name());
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
   * The columns that the merge does not fill in itself. Partition columns go first, so that a
   * column added to the table comes last and its NULLs leave the hashes alone.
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
    compared.removeIf(column -> !isCompared(column));
    return compared;
  }

  /**
   * The conditions that join stored rows to a work table's row, which names them by its key and by
   * one of these two.
   *
   * @param joins a {@link StagedEdit.Joins}
   * @param start a version's start, if events are spliced
   * @param ended false if no row joins an ended version, which spares the join a second key
   */
  List<String> rowsOf(Key joinedKey, String alias, String joins, String start, boolean ended) {
    List<String> conditions = joinedKey.joins(Target::stored, alias);
    if (history == null) {
      conditions.add(joins + " = " + Sql.word(StagedEdit.Joins.OPEN));
    } else if (splices) {
      // An equality, because a busy key has many rows on both sides.
      String from = stored(Objects.requireNonNull(history.validFrom));
      conditions.add(
          String.format("IF(%s <= %s, NULL, %2$s) = %s", stored(history.validTo), from, start));
    } else if (!ended) {
      conditions.add(history.endsLater());
      conditions.add(joins + " = " + Sql.word(StagedEdit.Joins.OPEN));
    } else {
      conditions.add(history.notEndedEarlier());
      // Without the concat, Hive would spend counters on a bloom filter of these two words.
      conditions.add(
          String.format(
              "IF(%s = %s, %s, %s) = concat(%s, '')",
              stored(history.validTo),
              history.asOf(),
              Sql.word(StagedEdit.Joins.ENDED),
              Sql.word(StagedEdit.Joins.OPEN),
              joins));
    }
    return conditions;
  }

  private History history(MergeOptions options, String validToName, RunValues values) {
    Column validTo = bookkeepingColumn(Option.VALID_TO, validToName);
    if (!validTo.type().isTime() && validTo.type().kind() != Kind.INTEGER) {
      throw wrongType(validTo, "DATE, TIMESTAMP or an integer type");
    }
    Column validFrom = optionalColumn(Option.VALID_FROM, options.validFrom());
    if (validFrom != null && !validFrom.type().equals(validTo.type())) {
      throw wrongType(validFrom, validTo.type() + ", like " + validTo);
    }
    Column current = optionalColumn(Option.CURRENT, options.current());
    if (current != null && current.type().kind() != Kind.BOOLEAN) {
      throw wrongType(current, "BOOLEAN");
    }
    return new History(validFrom, validTo, current, options, values);
  }

  private @Nullable Column optionalColumn(Option option, @Nullable String name) {
    return name == null ? null : bookkeepingColumn(option, name);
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
