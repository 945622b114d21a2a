package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Pairing;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.sidetables.SideTableNames.Kind;
import org.hivemerge.core.timeline.Edit;
import org.jspecify.annotations.Nullable;

/** One merge's options and tables, checked against each other, and what its findings allow. */
public final class Merge {
  private final MergeOptions options;
  private final Catalog catalog;
  private final TableSchema source;
  private final Target target;
  private final Batch batch;
  private final List<Column> scopeColumns;
  private final ErasedKeys erased;
  private final @Nullable EventMemory memory;
  private final @Nullable ReservedIds ids;
  private final @Nullable RejectedRows rejected;
  private final Carried carried;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  public Merge(MergeOptions options, Catalog catalog, Trust trust) {
    this.options = options;
    this.catalog = catalog;
    TableSchema stored = Lookup.table(catalog, Option.TARGET, options.target());
    source = Lookup.table(catalog, Option.SOURCE, options.source());
    Lookup.requireFullAcid(stored);
    Set<String> named = new HashSet<>(options.timing());
    Lookup.columnsOf(catalog, source, Option.DELETE_WHEN, options.text(Option.DELETE_WHEN))
        .forEach(column -> named.add(column.name()));
    target = new Target(stored, Pairing.newColumns(source, stored, options, named), options, trust);
    batch = new Batch(options, source, target, named);
    Lookup.requireUnmasked(
        catalog, source.name(), name -> batch.read().contains(source.column(name)));
    scopeColumns = Lookup.columnsOf(catalog, stored, Option.SCOPE, options.text(Option.SCOPE));
    erased = new ErasedKeys(catalog, stored).requireKey(target.key());
    memory =
        options.mode().hasSequence()
            ? new EventMemory(catalog, target, batch.sequence(), options)
            : null;
    carried =
        new Carried(
            target, batch, memory == null ? options.has(Option.PATCH) : memory.holdsValues());
    ids = target.versionId() == null ? null : new ReservedIds(catalog, stored);
    rejected = options.rejects() ? new RejectedRows(catalog, stored, target.key()) : null;
  }

  /** The side tables that a merge with these options may write. */
  public static List<TableName> sideTablesOf(MergeOptions options, SideTableNames names) {
    List<TableName> tables = new ArrayList<>();
    if (options.mode().hasSequence()) {
      tables.add(names.of(Kind.EVENTS));
    }
    if (options.has(Option.VERSION_ID)) {
      tables.add(names.of(Kind.IDS));
    }
    if (options.rejects()) {
      tables.add(names.of(Kind.REJECTED));
    }
    if (!names.of(Kind.ERASED).equals(names.usual(Kind.ERASED))) {
      tables.add(names.usual(Kind.ERASED));
    }
    return tables;
  }

  SideTableNames sideTables() {
    return new SideTableNames(catalog, target.table());
  }

  public MergeOptions options() {
    return options;
  }

  public Mode mode() {
    return options.mode();
  }

  public Target target() {
    return target;
  }

  public Batch batch() {
    return batch;
  }

  /** The target's columns that the scope reads. */
  public List<Column> scopeColumns() {
    return Collections.unmodifiableList(scopeColumns);
  }

  /**
   * The partition columns in which all of a key's rows agree, as the user has declared. The merge's
   * own columns, such as a version's end, are never among them.
   */
  public List<Column> fixedPartitionColumns() {
    List<Column> columns = new ArrayList<>(target.table().partitionColumns());
    columns.removeIf(
        column ->
            !options.is(Option.FIXED_PARTITIONS)
                || batch.casts().stream().noneMatch(cast -> cast.target().equals(column)));
    return columns;
  }

  public ErasedKeys erased() {
    return erased;
  }

  /** Only for a mode that has a sequence. */
  public EventMemory memory() {
    return Objects.requireNonNull(memory);
  }

  public Carried carried() {
    return carried;
  }

  /** Empty unless the target has version ids. */
  public Optional<ReservedIds> ids() {
    return Optional.ofNullable(ids);
  }

  /** Empty unless bad rows may be set aside. */
  public Optional<RejectedRows> rejected() {
    return Optional.ofNullable(rejected);
  }

  /**
   * The tables that nobody else may write between the verdicts and the merge's own writes, because
   * no guard on single rows would notice.
   */
  public Set<TableName> watched() {
    Set<TableName> watched = new HashSet<>(Collections.singleton(erased.name()));
    if (mode().hasSequence()) {
      watched.add(memory().name());
    }
    ids().ifPresent(table -> watched.add(table.name()));
    if (mode().hasSequence()
        || target.copiesRows()
        || batch.carriesStoredValues()
        || target.takesBatchesInTurn()
        || ids != null) {
      watched.add(options.target());
    }
    return watched;
  }

  /** Tells whether the verdicts read a watched table, as opposed to one that is yet to be made. */
  public boolean reads(TableName table) {
    if (table.equals(erased.name())) {
      return erased.exists();
    }
    if (ids != null && table.equals(ids.name())) {
      return ids.exists();
    }
    return table.equals(options.target()) || memory().isUsable();
  }

  /**
   * Refuses a source whose column snapshot_by is no date of whole extracts, such as each row's own
   * time.
   */
  public void requireFewExtracts(long extracts) {
    if (extracts > Limits.EXTRACTS) {
      throw Option.SNAPSHOT_BY.refuse(
          String.format(
              "has %s different values in %s, but the limit is %s extracts. Name the column that dates whole extracts, or load them in parts.",
              extracts, source, Limits.EXTRACTS));
    }
  }

  /** Refuses the batch if any key has a problem, or if a snapshot would delete too many. */
  public void requireNoProblem(Findings findings) {
    new ProblemReport(this, findings).refuseFirstProblem();
  }

  public void requireAddablePartitions(Findings findings) {
    new PartitionNames(target, options.is(Option.SHOW_KEYS))
        .requireAddable(findings.examples(Tally.NEW_PARTITION), catalog);
  }

  /** What a user should know of a batch that is not refused. */
  public Optional<String> warning(Findings findings) {
    return new ProblemReport(this, findings).warning();
  }

  /**
   * Tells whether the target has hashes that may be wrong, so that the verdicts go by its values.
   */
  public boolean distrustsHashes() {
    return target.hash() != null && target.trustedHash() == null;
  }

  /** No update may change a partition or bucket column, so such hashes stay distrusted. */
  public boolean mendsHashes(Findings findings) {
    return !options.dryRun()
        && StoredHash.outdated(findings) > 0
        && Objects.requireNonNull(target.hash()).layout() == Column.Layout.PLAIN;
  }

  public boolean writes(Findings findings) {
    return !options.dryRun() && findings.changedKeys() > 0;
  }

  public void requireFetched(Findings findings) {
    if (writes(findings) && !findings.fetchedWhatWasJudged()) {
      throw conflict(
          source
              + (findings.keys(Edit.Action.COPY) > 0 ? " or " + target.table() : "")
              + " changed during the merge");
    }
  }

  /** For a second read of a source row that differs from the first. */
  public Refusal sourceChanged() {
    return conflict(source + " changed during the merge");
  }

  /** Tells whether the merge ends by dropping the events that are out of bounds. */
  public boolean prunes() {
    return options.has(Option.OLDEST_EVENT) && memory().isUsable() && !options.dryRun();
  }

  /** For the second look at the written keys, after the write overlapped with another. */
  public void requireNoDuplicates(Findings findings) {
    new ProblemReport(this, findings).reportDoubledKeys();
  }

  /**
   * Differs between two plans if an option or either table was altered in a way that matters.
   * Written plans hold it.
   */
  public String fingerprint() {
    StringBuilder inputs =
        new StringBuilder(options.timelessMeaning())
            .append(source.kind())
            .append(carried.isWhole() ? " with values" : "");
    for (TableSchema table : new TableSchema[] {source, target.table()}) {
      for (Column column : table.columns()) {
        inputs.append('\n').append(column).append(column.type()).append(column.layout());
      }
    }
    return Digest.of(inputs.toString());
  }

  public void requireFingerprint(String expected) {
    if (!fingerprint().equals(expected)) {
      throw conflict(
          "The columns or properties of "
              + source
              + " or "
              + target.table()
              + " changed during the merge");
    }
  }

  /** Says what is merged into what, and how. */
  public String describe() {
    boolean dated = mode().keepsHistory() && options.datesBatch();
    return source
        + " into "
        + target.table()
        + " as type "
        + mode().scd()
        + (dated ? ", as of " + target.history().asOfText() : "");
  }

  private static Refusal conflict(String what) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT, what + ", and nothing was written. Run the merge again.");
  }
}
