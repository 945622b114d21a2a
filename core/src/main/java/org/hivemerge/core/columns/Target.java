package org.hivemerge.core.columns;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** A target that is fit for the merge, with the part that each of its columns plays. */
public final class Target {
  private final Mode mode;
  private final TableSchema table;
  private final List<Column> bookkeeping = new ArrayList<>();
  private final Set<String> uncompared = new HashSet<>();
  private final Key key;
  private final @Nullable Column hash;
  private final @Nullable History history;

  private final List<Column> added;

  /** Takes the columns that are yet to be added, and treats the table as if it had them. */
  public Target(TableSchema stored, List<Column> added, MergeOptions options) {
    mode = options.mode();
    this.table = stored.with(added);
    this.added = added;
    if (table.columns().size() > Limits.COLUMNS) {
      throw Lookup.tooWide(table);
    }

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
    if (mode.keepsHistory()) {
      history = historyColumns(options, Objects.requireNonNull(validTo));
      uncompared.addAll(options.sequence());
    } else {
      history = null;
      refuseHistoryColumn(Option.VALID_FROM, options.validFrom());
      refuseHistoryColumn(Option.VALID_TO, validTo);
    }

    options.key().forEach(name -> unclaimedColumn(Option.KEY, name));
    key = new Key(table, options.key());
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

  public Mode mode() {
    return mode;
  }

  public TableSchema table() {
    return table;
  }

  public Key key() {
    return key;
  }

  /** Null if the target stores none. */
  public @Nullable Column hash() {
    return hash;
  }

  public List<Column> added() {
    return added;
  }

  /** Tells whether stored rows may have to be written anew. */
  public boolean copiesRows() {
    return mode.splices() || endsByRewriting();
  }

  public boolean endsByRewriting() {
    return mode.keepsHistory() && history().endsByRewriting();
  }

  /** Only for a mode that keeps history. */
  public History history() {
    return Objects.requireNonNull(history);
  }

  /** The type of the versions' boundaries. Type 1 has none, and any type serves for its NULLs. */
  public ColumnType boundaryType() {
    return mode.keepsHistory() ? history().validTo().type() : ColumnType.BIGINT;
  }

  /** The type in which the rules and the memory of events see those boundaries. */
  public ColumnType timeType() {
    return boundaryType().kind() == Kind.INTEGER ? ColumnType.BIGINT : boundaryType();
  }

  public boolean isBookkeeping(Column column) {
    return bookkeeping.contains(column);
  }

  /**
   * The columns that the merge does not fill in itself. Partition columns go first, so that a
   * column added to the table comes last and its NULLs leave the hashes alone.
   */
  public List<Column> values() {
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
  public List<Column> compared() {
    List<Column> compared = values();
    compared.removeIf(column -> !isCompared(column));
    return compared;
  }

  private boolean isCompared(Column column) {
    return !isBookkeeping(column) && !uncompared.contains(column.name());
  }

  private History historyColumns(MergeOptions options, String validToName) {
    Column validTo = bookkeepingColumn(Option.VALID_TO, validToName);
    if (!validTo.type().suitsBoundary()) {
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
    return new History(validFrom, validTo, current, options);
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
