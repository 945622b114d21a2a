package org.hivemerge.core.columns;

import static org.hivemerge.core.error.ErrorCode.MERGE_BAD_TARGET;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.CellRoles;
import org.jspecify.annotations.Nullable;

/** A target that is fit for the merge, with the part that each of its columns plays. */
public final class Target implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Mode mode;
  private final TableSchema table;
  private final List<Column> bookkeeping = new ArrayList<>();
  private final Set<String> uncompared = new HashSet<>();
  private final Key key;
  private final @Nullable Column hash;
  private final @Nullable History history;

  private final List<Column> added;
  private final @Nullable Column versionId;
  private final Stamps stamps;
  private final List<Column> overwrite = new ArrayList<>();
  private final List<Column> overwriteAll = new ArrayList<>();

  private final boolean restates;
  private final boolean looksBack;
  private final Trust trust;
  private final boolean hasCurrentHashes;

  /** For a job that adds no column, and takes the stored hashes as they are. */
  public Target(TableSchema stored, MergeOptions options) {
    this(stored, Collections.emptyList(), options, Trust.FULL);
  }

  /** Takes the columns that are yet to be added, and treats the table as if it had them. */
  public Target(TableSchema stored, List<Column> added, MergeOptions options, Trust trust) {
    this.trust = trust;
    mode = options.mode();
    this.table = stored.with(added);
    this.added = added;
    if (table.columns().size() > Limits.COLUMNS) {
      throw Lookup.tooWide(table);
    }

    hash = optionalColumn(Option.HASH, options.text(Option.HASH));
    if (hash != null && !hash.type().equals(ColumnType.BIGINT)) {
      throw wrongType(hash, "BIGINT, to hold row_hash")
          .followedBy(
              "For a hash of another kind, set "
                  + Option.HASH
                  + " to none and list it in "
                  + Option.IGNORE
                  + ".");
    }
    String validTo = options.text(Option.VALID_TO);
    if (mode.keepsHistory()) {
      history = historyColumns(options, Objects.requireNonNull(validTo));
      uncompared.addAll(options.timing());
    } else {
      history = null;
      refuseHistoryColumn(Option.VALID_FROM, options.text(Option.VALID_FROM));
      refuseHistoryColumn(Option.VALID_TO, validTo);
    }
    versionId = optionalColumn(Option.VERSION_ID, options.text(Option.VERSION_ID));
    if (versionId != null && !versionId.type().equals(ColumnType.BIGINT)) {
      throw wrongType(versionId, "BIGINT");
    }
    stamps = stampColumns(options);
    options
        .list(Option.OVERWRITE)
        .forEach(name -> overwrite.add(unclaimedColumn(Option.OVERWRITE, name)));
    options
        .list(Option.OVERWRITE_ALL)
        .forEach(name -> overwriteAll.add(unclaimedColumn(Option.OVERWRITE_ALL, name)));
    uncompared.addAll(options.list(Option.OVERWRITE));
    uncompared.addAll(options.list(Option.OVERWRITE_ALL));
    restates = options.restates();
    looksBack =
        overwrites()
            || options.has(Option.PATCH)
            || options.isStack()
            || (mode.keepsHistory() && options.has(Option.FIRST_FROM));
    options.key().forEach(name -> unclaimedColumn(Option.KEY, name));
    key = new Key(table, options.key());
    options
        .list(Option.IGNORE)
        .forEach(name -> uncompared.add(unclaimedColumn(Option.IGNORE, name).name()));
    for (Column column : table.columns()) {
      if (column.name().contains("${")) {
        throw Refusal.of(
            MERGE_BAD_TARGET,
            "Hive reads the name of "
                + table
                + "'s column "
                + column
                + " as a variable. Rename it.");
      }
    }
    hasCurrentHashes = areOfTodaysColumns(trust.hashes());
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

  /** The same, or null if the rows must be compared by their values. */
  public @Nullable Column trustedHash() {
    return hasCurrentHashes ? hash : null;
  }

  /** Tells whether the stored rows may differ from what their remembered events say. */
  public boolean wasEdited() {
    return trust.wasEdited() || !hasCurrentHashes;
  }

  public Trust trust() {
    return trust;
  }

  /** Says where the hashes are and what they cover. It stays true when the table gains columns. */
  public String hashSignature() {
    return hashSignature(table.columns().size());
  }

  public List<Column> added() {
    return added;
  }

  public boolean gainsColumns() {
    return !added.isEmpty();
  }

  /** Tells whether stored rows may have to be written anew. */
  public boolean copiesRows() {
    return splitsVersions() || endsByRewriting() || overwrites();
  }

  /** Tells whether a batch can fall into the middle of a version. */
  public boolean splitsVersions() {
    return mode.splices() || restates;
  }

  public boolean endsByRewriting() {
    return mode.keepsHistory() && (history().endsByRewriting() || stamps.placeRows());
  }

  /** Empty in type 1. */
  public Optional<History> historyIfAny() {
    return Optional.ofNullable(history);
  }

  /** Tells whether it has hashes that may be wrong, so that the rules go by its values. */
  public boolean distrustsHashes() {
    return hash != null && !hasCurrentHashes;
  }

  /** Null if its rows have no ids. */
  public @Nullable Column versionId() {
    return versionId;
  }

  public Stamps stamps() {
    return stamps;
  }

  public boolean overwrites() {
    return !overwrite.isEmpty() || !overwriteAll.isEmpty();
  }

  /** Tells whether a source without a sequence needs more than one hash for each key. */
  public boolean takesBatchesInTurn() {
    return !mode.hasSequence() && (looksBack || restates);
  }

  /** Tells whether a batch can change any version of a key, and not just its last. */
  public boolean editsAnyVersion() {
    return mode.splices() || (mode.keepsHistory() && takesBatchesInTurn());
  }

  /** Tells whether a batch concerns only the versions that end at its as_of or later. */
  public boolean sparesEarlierVersions() {
    return mode.keepsHistory() && !mode.splices() && !looksBack;
  }

  /** The part of one of the {@link #values}, as a letter of {@link CellRoles}. */
  char roleOf(Column column) {
    if (overwrite.contains(column)) {
      return CellRoles.OVERWRITE;
    }
    if (overwriteAll.contains(column)) {
      return CellRoles.OVERWRITE_ALL;
    }
    return isCompared(column) ? CellRoles.COMPARED : CellRoles.IGNORED;
  }

  /** Only for a mode that keeps history. */
  public History history() {
    return Objects.requireNonNull(history);
  }

  /** The type in which the rules and the memory see a time. Type 1 has only NULLs there. */
  public ColumnType timeType() {
    return history == null || !history.time().type().isTime()
        ? ColumnType.BIGINT
        : history.time().type();
  }

  public boolean isBookkeeping(Column column) {
    return bookkeeping.contains(column);
  }

  /**
   * The columns that the merge does not fill in itself. A new one's NULLs leave the hashes alone.
   */
  public List<Column> values() {
    List<Column> values = table.inLastingOrder();
    values.removeIf(column -> column.isDropped() || isBookkeeping(column));
    return values;
  }

  /** Those of the columns that the stored rows have already. */
  public List<Column> present(Collection<Column> columns) {
    return columns.stream().filter(column -> !added.contains(column)).collect(Collectors.toList());
  }

  /** Those of them that are hashed, in that order. */
  public List<Column> compared() {
    List<Column> compared = values();
    compared.removeIf(column -> !isCompared(column));
    return compared;
  }

  /** Those of them that count as a change, be it by a new version or not, besides the key. */
  public List<Column> tracked() {
    List<Column> tracked = values();
    tracked.removeIf(
        column -> roleOf(column) == CellRoles.IGNORED || key.columns().contains(column));
    return tracked;
  }

  private boolean areOfTodaysColumns(String signature) {
    String width = signature.split(" ", -1)[0];
    return signature.equals(Trust.ANY_HASHES)
        || (width.matches("\\d{1,9}") && signature.equals(hashSignature(Integer.parseInt(width))));
  }

  private String hashSignature(int width) {
    List<Column> columns = table.inLastingOrder();
    String hashed =
        columns.stream()
            .limit(width)
            .map(column -> isCompared(column) ? column.type().toString() : "")
            .collect(Collectors.joining(";"));
    return width + " " + Digest.of(columns.indexOf(hash) + ";" + hashed);
  }

  private boolean isCompared(Column column) {
    return !column.isDropped() && !isBookkeeping(column) && !uncompared.contains(column.name());
  }

  private History historyColumns(MergeOptions options, String validToName) {
    Column validTo = bookkeepingColumn(Option.VALID_TO, validToName);
    if (!validTo.type().suitsBoundary() && options.timeFormat() == null) {
      throw wrongType(validTo, "DATE, TIMESTAMP or an integer type")
          .followedBy("For times as text, set " + Option.TIME_FORMAT + ".");
    }
    Column validFrom = optionalColumn(Option.VALID_FROM, options.text(Option.VALID_FROM));
    if (validFrom != null && !validFrom.type().equals(validTo.type())) {
      throw wrongType(validFrom, validTo.type() + ", like " + validTo);
    }
    Column current = optionalColumn(Option.CURRENT, options.text(Option.CURRENT));
    if (current != null
        && current.type().kind() != Kind.BOOLEAN
        && options.list(Option.CURRENT_VALUES).isEmpty()) {
      throw wrongType(current, "BOOLEAN")
          .followedBy("For a flag such as Y or N, set " + Option.CURRENT_VALUES + ".");
    }
    return new History(validFrom, validTo, current, options);
  }

  private Stamps stampColumns(MergeOptions options) {
    Column writtenAt = optionalColumn(Option.WRITTEN_AT, options.text(Option.WRITTEN_AT));
    if (writtenAt != null
        && !writtenAt.type().isTime()
        && !writtenAt.type().equals(ColumnType.STRING)) {
      throw wrongType(writtenAt, "TIMESTAMP, DATE or STRING");
    }
    Column writtenBy = optionalColumn(Option.WRITTEN_BY, options.text(Option.WRITTEN_BY));
    if (writtenBy != null && writtenBy.type().kind() != Kind.TEXT) {
      throw wrongType(writtenBy, "text");
    }
    return new Stamps(writtenAt, writtenBy);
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
    return Refusal.of(
        MERGE_BAD_TARGET,
        String.format(
            "%s's column %s is %s, but must be %s. Change the table, or name another column.",
            table, column, column.type(), wanted));
  }
}
