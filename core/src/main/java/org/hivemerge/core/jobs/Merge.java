package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Pairing;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.RuleName;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Mode;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.BatchTime;
import org.hivemerge.core.record.MergeTimes;
import org.hivemerge.core.record.Surroundings;
import org.hivemerge.core.rules.MergeRule;
import org.hivemerge.core.rules.Milestones;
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
import org.jspecify.annotations.Nullable;

/** One merge's options and tables, checked against each other, and what its findings allow. */
public final class Merge {
  private final MergeOptions options;
  private final Catalog catalog;
  private final MergeTimes earlier;
  private final TableSchema source;
  private final Target target;
  private final Batch batch;
  private final Pass pass;
  private final ErasedKeys erased;
  private final @Nullable EventMemory memory;
  private final @Nullable ReservedIds ids;
  private final @Nullable RejectedRows rejected;

  /** For a merge that is not restated. */
  public Merge(MergeOptions options, Catalog catalog, Trust trust) {
    this(options, catalog, trust, MergeTimes.NONE);
  }

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  Merge(MergeOptions options, Catalog catalog, Trust trust, MergeTimes earlier) {
    this.earlier = earlier;
    this.options = options;
    this.catalog = catalog;
    TableSchema stored = Lookup.table(catalog, Option.TARGET, options.target());
    source = Lookup.table(catalog, Option.SOURCE, options.source());
    Lookup.requireWritable(catalog, stored);
    options.requireTimesKeptBy(catalog.storedTimes());
    Set<String> named = new HashSet<>(options.timing());
    for (Option marker : options.markers().keySet()) {
      Lookup.columnsOf(catalog, source, marker, options.text(marker))
          .forEach(column -> named.add(column.name()));
    }
    target = new Target(stored, Pairing.newColumns(source, stored, options, named), options, trust);
    batch = new Batch(options, source, target, named);
    Lookup.requireUnmasked(
        catalog, source.name(), name -> batch.read().contains(source.column(name)));
    List<Column> scopeColumns =
        Lookup.columnsOf(catalog, stored, Option.SCOPE, options.text(Option.SCOPE));
    requireLastingScope(scopeColumns);
    erased = new ErasedKeys(catalog, stored).requireKey(target.key());
    memory =
        options.mode().hasSequence()
            ? new EventMemory(catalog, target, batch.sequence(), options)
            : null;
    Carried carried =
        new Carried(
            target, batch, memory == null ? options.has(Option.PATCH) : memory.holdsValues());
    ids = target.versionId() == null ? null : new ReservedIds(catalog, stored);
    rejected = options.rejects() ? new RejectedRows(catalog, stored, target.key()) : null;
    String oldest = memory == null ? "" : memory.oldestOrder();
    pass =
        new Pass(
            RuleName.MERGE,
            options,
            StoredColumns.ofMerge(target, carried),
            listed -> MergeRule.describe(batch, carried, oldest, listed, surroundings(listed)));
    pass.batch = batch;
    pass.scopeColumns = scopeColumns;
    pass.erased = erased;
    pass.events = memory;
    pass.oldEvents = memory != null && options.has(Option.OLDEST_EVENT) ? memory.oldEvents() : null;
  }

  /** The target, and the side tables that a merge with these options may write. */
  static List<TableName> tablesOf(MergeOptions options, SideTableNames names) {
    List<TableName> tables = new ArrayList<>();
    tables.add(options.target());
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

  public Pass pass() {
    return pass;
  }

  /**
   * When the batch takes effect, or null if it has no time. Type 1 stores none, so only one that
   * the user gives can date its batch.
   */
  @Nullable BatchTime time(Milestones listed) {
    if (options.isStack()) {
      return listed.ofBatch().isEmpty() ? null : timeOfStack(listed.ofBatch());
    }
    if (!options.datesBatch()) {
      return null;
    }
    if (mode().keepsHistory()) {
      return BatchTime.at(target.history().plainAsOf(), options);
    }
    return options.asOf().isDefault() ? null : BatchTime.at(options.asOf().value(), options);
  }

  /** They have no times unless the batch is restated. */
  Surroundings surroundings(Milestones listed) {
    BatchTime time = options.restates() ? time(listed) : null;
    return time == null ? Surroundings.NONE : earlier.around(time);
  }

  /** It compares the hashes with the values only if the record does not vouch for them. */
  Pass passOverHashes() {
    return Pass.overHashes(options, target, target.distrustsHashes());
  }

  ErasedKeys erased() {
    return erased;
  }

  /** Only for a mode that has a sequence. */
  public EventMemory memory() {
    return Objects.requireNonNull(memory);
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
   * The tables that nobody else may write between the comparison and the merge's own writes,
   * because no guard on single rows would notice.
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

  /**
   * Tells whether the comparison reads a watched table, as opposed to one that is yet to be made.
   */
  public boolean reads(TableName table) {
    if (table.equals(erased.name())) {
      return erased.exists();
    }
    if (ids != null && table.equals(ids.name())) {
      return ids.exists();
    }
    return table.equals(options.target()) || memory().isUsable();
  }

  void requireOrdered(Milestones listed) {
    if (listed.haveOneWithoutOrder()) {
      throw Refusal.of(
          ErrorCode.MERGE_NULL_SEQUENCE,
          String.format(
              "%s has a row that %s marks, and whose sequence (%s) is NULL or unreadable. Correct it, or leave the row out through a view.",
              source, Option.TRUNCATE_WHEN, Messages.list(options.timing())));
    }
  }

  MergeTimes earlierMerges() {
    return earlier;
  }

  /** Refuses the batch for a key's problem, for too many deletes, or for a partition's name. */
  public void requireSoundBatch(Findings findings) {
    Completeness counts = new Completeness(options, findings);
    counts.refuseTooFewRows();
    new ProblemReport(this, findings).refuseFirstProblem();
    counts.refuseTooManyDeletes();
    new PartitionNames(target, options.is(Option.SHOW_KEYS))
        .requireAddable(findings.examples(Count.NEW_PARTITION), catalog);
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
    if (writes(findings) && findings.fetchedOtherRows()) {
      throw Refusal.conflict(
          source + (findings.keys(EditKind.COPY) > 0 ? " or " + target.table() : "") + " changed");
    }
  }

  /**
   * Differs between two plans if an option or either table was altered in a way that matters.
   * Written plans hold it.
   */
  public String fingerprint() {
    StringBuilder inputs =
        new StringBuilder(options.timelessMeaning())
            .append(source.kind())
            .append(pass.stored.carried.isWhole() ? " with values" : "")
            .append(options.restates() ? " restated" : "")
            .append(pass.listsMilestones() && !options.isStack() ? " truncated" : "");
    for (TableSchema table : new TableSchema[] {source, target.table()}) {
      for (Column column : table.columns()) {
        inputs.append('\n').append(column).append(column.type()).append(column.layout());
      }
    }
    return Digest.of(inputs.toString());
  }

  public void requireFingerprint(String expected) {
    if (!fingerprint().equals(expected)) {
      throw Refusal.conflict(
          "The columns or properties of " + source + " or " + target.table() + " changed");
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

  private BatchTime timeOfStack(SortedMap<String, String> extracts) {
    if (!mode().keepsHistory()) {
      return BatchTime.ofOrder(extracts.lastKey(), batch.sequence().family(), options);
    }
    History history = target.history();
    return BatchTime.ofExtracts(
        extracts.values().stream()
            .map(
                text ->
                    history.boundaries().cut(history.plain(AsOf.parse(Option.SNAPSHOT_BY, text))))
            .collect(Collectors.toList()),
        options);
  }

  private void requireLastingScope(List<Column> scopeColumns) {
    for (Option role : Arrays.asList(Option.OVERWRITE, Option.OVERWRITE_ALL)) {
      for (Column column : scopeColumns) {
        if (options.restates() && options.list(role).contains(column.name())) {
          throw Option.LATE.refuse(
              String.format(
                  "is restate, but %s reads %s, which is in %s. So the rows do not say which of them were in the scope at an earlier time.",
                  Option.SCOPE, column, role));
        }
      }
    }
  }
}
