package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/**
 * The planner: turns options and two schemas into statements. They come in phases, and each later
 * one is handed out only once the findings so far allow it. A step left out is not needed.
 */
public final class MergePlan {
  private final MergeOptions options;
  private final Catalog catalog;
  private final RunValues values;
  private final boolean takesShortcuts;
  private final TableSchema source;
  private final Target target;
  private final Batch batch;
  private final ErasedKeys erased;
  private final @Nullable EventMemory memory;
  private final EvidenceSql evidence;
  private final WorkTables work;
  private final Settings settings;

  private final ApplySql applySql;

  /** Checks the options against the tables, and throws a {@link Refusal} if they do not fit. */
  public MergePlan(MergeOptions options, Catalog catalog, WorkTables work) {
    this(options, catalog, work, new RunValues(false));
  }

  MergePlan(MergeOptions options, Catalog catalog, WorkTables work, RunValues values) {
    this.options = options;
    this.work = work;
    this.catalog = catalog;
    this.values = values;

    TableSchema stored = Lookup.table(catalog, Option.TARGET, options.target());
    source = Lookup.table(catalog, Option.SOURCE, options.source());
    Lookup.requireFullAcid(stored);
    Set<String> named = new HashSet<>(options.sequence());
    named.addAll(
        Sql.each(
            Lookup.columnsOf(catalog, source, Option.DELETE_WHEN, options.deleteWhen()),
            Column::name));
    target =
        new Target(
            stored, Pairing.newColumns(source, stored, options, named), options, catalog, values);
    batch = new Batch(options, source, target, named, work);
    Lookup.requireUnmasked(
        catalog,
        source.name(),
        column -> named.contains(column) || target.table().column(column) != null);
    boolean scopeReadsFiles =
        !Lookup.columnsOf(catalog, stored, Option.SCOPE, options.scope()).stream()
            .allMatch(Column::isPartition);
    erased = new ErasedKeys(catalog, options.target()).requireKey(target.key());
    Sequence sequence = batch.sequence();
    memory =
        sequence == null ? null : new EventMemory(catalog, target, sequence, options.oldestEvent());
    takesShortcuts = !values.areVariables() && catalog.optimizesMerge();
    evidence =
        new EvidenceSql(
            options,
            target,
            batch,
            erased,
            memory,
            values,
            takesShortcuts,
            scopeReadsFiles && Settings.isLockedOn(Settings.ORC_FILTER, catalog));
    applySql = new ApplySql(target, work, options.showKeys(), batch.lacking(), catalog, values);
    settings =
        new Settings(
            target.key(),
            target.values(),
            catalog.checksConstraintsTooEarly(options.target()),
            catalog);
    if (work.areOfWrittenPlan()) {
      settings.distrustJoinsOf(target.key());
    }
  }

  /** Copies the source in the target's types, unless it can be read in place. */
  public PhasePlan prepare() {
    if (Settings.disablesGuards(catalog)) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_SERVER,
          Settings.SWALLOWS_ERRORS
              + " is locked at true, so no guard could stop a write that meets a rival's. Ask the administrator to unlock it.");
    }
    History history = target.history();
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    putIfNeeded(statements, Slot.COPY, batch.copyStatement());
    String kind =
        history == null
            ? "type 1"
            : "type 2" + (options.datesBatch() ? ", as of " + history.asOfText() : "");
    return new PhasePlan(
        "Merging " + source + " into " + target.table() + " as " + kind,
        statements,
        settings.forCasts());
  }

  /**
   * The tables that nobody else may write between the verdicts and the merge's own writes, because
   * no guard on single rows would notice.
   */
  public Set<TableName> watched() {
    Set<TableName> watched = new HashSet<>(Collections.singleton(erased.name()));
    if (memory != null) {
      watched.add(memory.name());
    }
    if (memory != null
        || target.copiesRows()
        || (target.history() == null && !batch.lacking().isEmpty())) {
      watched.add(options.target());
    }
    return watched;
  }

  /** Tells whether the verdicts read a table, as opposed to one that is yet to be made. */
  public boolean reads(TableName table) {
    if (table.equals(erased.name())) {
      return erased.exists();
    }
    return memory == null || !table.equals(memory.name()) || memory.isUsable();
  }

  /** Copies the narrow rows that need joins of their own. Earlier scripts lack this phase. */
  public PhasePlan gather() {
    Map<Slot, String> statements = evidence.gather(isLargeBatch(), work);
    return new PhasePlan(
        statements.isEmpty() ? "Nothing to gather" : "Gathering keys and hashes",
        statements,
        forNarrowRows());
  }

  /**
   * Gives each key its verdict, from the sides that these statements have gathered and from the
   * others.
   */
  public PhasePlan judge(Set<Slot> gathered) {
    JudgeSql sql = new JudgeSql(target, work);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, JudgeSql.createSummary(work));
    statements.put(Slot.CREATE_WANTED, sql.createWanted());
    statements.put(Slot.CREATE_EDITS, sql.createEdits());
    statements.put(Slot.JUDGE, sql.judge(evidence, evidence.byKey(isLargeBatch(), gathered, work)));
    return new PhasePlan("Comparing keys and hashes", statements, forNarrowRows());
  }

  /** Refuses the batch if any key has a problem, and otherwise tries some stored hashes. */
  public PhasePlan sample(Findings findings) {
    problems(findings).refuseFirstProblem();
    new PartitionNames(target, options.showKeys())
        .requireAddable(findings.examples(Findings.NEW_PARTITION), catalog);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    putIfNeeded(statements, Slot.SAMPLE_HASHES, new HashCheck(target, work).sample(findings));
    return new PhasePlan(
        problems(findings).warningOr("The batch passed all checks"),
        statements,
        settings.forSample());
  }

  /** Refuses the same, and otherwise fetches the rows to write. */
  public PhasePlan fetch(Findings findings) {
    problems(findings).refuseFirstProblem();
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    putIfNeeded(statements, Slot.SEARCH_HASHES, new HashCheck(target, work).search(findings));
    if (!writes(findings)) {
      return new PhasePlan("No rows to fetch", statements, settings.forWorkTables());
    }
    FetchSql sql = new FetchSql(target, batch, work, takesShortcuts);
    putIfNeeded(statements, Slot.WIDEN_EDITS, sql.widenEdits());
    if (findings.keys(Action.ADD) > 0) {
      statements.put(Slot.FETCH, sql.fetch(findings.fetchMeetsCopies()));
    }
    if (findings.keys(Action.COPY) > 0) {
      statements.put(Slot.FETCH_STORED, sql.fetchStored());
    }
    return new PhasePlan(
        "Fetching " + Messages.count(findings.keys(Action.ADD) + findings.keys(Action.COPY), "row"),
        statements,
        joiningSource(settings.forWideWorkTables()));
  }

  /**
   * Adds new columns, and writes the memory of events. Neither can commit with the target's rows,
   * so they come first, after the last check.
   *
   * @param batchName by which a later merge can ask for this batch
   * @param claim a condition that is true, which becomes part of the write
   */
  public PhasePlan remember(Findings findings, String batchName, String claim) {
    problems(findings).refuseOutdatedHashes();
    requireFetched(findings);
    if (options.dryRun()) {
      return PhasePlan.idle("Dry run: nothing is written");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    putIfNeeded(statements, Slot.ADD_COLUMNS, target.addColumns());
    String adding =
        statements.isEmpty()
            ? ""
            : "Adding " + Messages.list(target.added()) + " to " + target.table() + ". ";
    long events = findings.keys(EventMemory.REMEMBER);
    boolean forgets = findings.keys(EventMemory.FORGET) > 0;
    if (memory == null || (events == 0 && !forgets)) {
      return new PhasePlan(adding + "No events to remember", statements, settings.forTarget());
    }
    statements.putAll(memory.write(work, forgets, batchName, claim));
    return new PhasePlan(
            adding + "Remembering " + Messages.count(events, "event") + " in " + memory.name(),
            statements,
            settings.forTarget())
        .writing(Slot.REMEMBER, memory.name());
  }

  /**
   * Writes the target.
   *
   * @param claim a condition that is true, which becomes part of the write
   * @param finish a condition that is true, with which the report lets its caller clean up
   * @param disturbed a condition that tells, while the write compiles, whether another has
   *     committed since the verdicts
   */
  public PhasePlan apply(Findings findings, String claim, String finish, String disturbed) {
    requireFetched(findings);
    if (!options.dryRun() && !target.added().isEmpty()) {
      throw Receipts.missing(Slot.ADD_COLUMNS);
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.REPORT, Report.select(findings.countInto(StepRecord.EMPTY), finish));
    if (!writes(findings)) {
      String why = options.dryRun() ? "Dry run" : "Nothing changed";
      return new PhasePlan(
          why + ": " + target.table() + " is not written", statements, settings.forTarget());
    }
    Shortcuts shortcuts =
        new Shortcuts(target, findings, takesShortcuts ? disturbed : null, catalog);
    statements.put(Slot.APPLY, applySql.apply(findings, claim, shortcuts));
    Map<String, String> tuned =
        shortcuts.joinsByHash() ? settings.forJoinByHash() : settings.forTarget();
    if (!findings.updatesRows() && findings.keys(Action.COPY) == 0) {
      tuned.putAll(scans().forNarrowRows());
    }
    if (findings.updatesRows() || (work.areOfWrittenPlan() && target.history() != null)) {
      // A write with an UPDATE clause has no counters to spare for them.
      tuned.put(Settings.COLUMN_STATISTICS, "false");
    }
    if (takesShortcuts) {
      tuned.putAll(new Shuffles(target, findings, catalog).settings());
    }
    return new PhasePlan(
            "Writing " + Messages.count(findings.changedKeys(), "key") + " to " + target.table(),
            statements,
            tuned)
        .writing(Slot.APPLY, options.target());
  }

  /**
   * Drops old events, and looks at the written keys again if the write overlapped with another.
   *
   * @param claim a condition that is true, which becomes part of the delete
   */
  public PhasePlan verify(boolean overlapped, String claim) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (overlapped) {
      statements.put(Slot.RECHECK, applySql.recheck());
    }
    String progress =
        overlapped
            ? "Another writer changed "
                + target.table()
                + " at the same time. Looking for duplicates"
            : "Finished";
    if (memory == null || !memory.isUsable() || options.oldestEvent() == null || options.dryRun()) {
      return new PhasePlan(progress, statements, settings.forWorkTables());
    }
    statements.putAll(memory.prune(claim));
    return new PhasePlan(progress, statements, settings.forWorkTables())
        .writing(Slot.PRUNE_MEMORY, memory.name(), false);
  }

  /** Refuses to drop old events unless the memory says that they are out of bounds. */
  public void requireBoundRecorded() {
    if (memory != null && memory.lacksItsBound()) {
      throw Receipts.missing(Slot.BOUND_MEMORY);
    }
  }

  /** Tells whether the memory's name is taken by that of an earlier table of the target's name. */
  public boolean hasStaleMemory() {
    return memory != null && memory.isStale();
  }

  /** Throws a {@link Refusal} if that second look found any. */
  public void requireNoDuplicates(Findings findings) {
    problems(findings).reportDoubledKeys();
  }

  /** Tells whether only a merge.hql with the phase remember can carry the plan out. */
  public boolean needsRemembering() {
    return memory != null || !target.added().isEmpty();
  }

  /**
   * Differs between two plans if an option or either table was altered in a way that matters.
   * Written plans hold it.
   */
  public String fingerprint() {
    StringBuilder inputs = new StringBuilder(options.timelessMeaning()).append(source.kind());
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

  Target target() {
    return target;
  }

  Batch batch() {
    return batch;
  }

  /** A written plan must suit a batch of any size. */
  private boolean isLargeBatch() {
    return !values.areVariables() && scans().isLargeBatch();
  }

  private Map<String, String> forNarrowRows() {
    Map<String, String> tuned = joiningSource(settings.forWorkTables());
    tuned.putAll(scans().forNarrowRows());
    if (options.scope() != null) {
      // Even for a scope on partitions, whose bloom filters would cost too many counters.
      tuned.put(Settings.ORC_FILTER, "false");
    }
    return tuned;
  }

  /** Not with a scope, which may read other external tables. */
  private Map<String, String> joiningSource(Map<String, String> tuned) {
    if (takesShortcuts && options.scope() == null) {
      tuned.putAll(Scans.forJoinsWith(source, catalog));
    }
    return tuned;
  }

  private Scans scans() {
    return new Scans(target, batch.table(), catalog);
  }

  private ProblemReport problems(Findings findings) {
    return new ProblemReport(options, target, memory, findings);
  }

  private void requireFetched(Findings findings) {
    if (writes(findings) && !findings.fetchedWhatWasJudged()) {
      throw conflict(
          source
              + (findings.keys(Action.COPY) > 0 ? " or " + target.table() : "")
              + " changed during the merge");
    }
  }

  private boolean writes(Findings findings) {
    return !options.dryRun() && findings.changedKeys() > 0;
  }

  private static Refusal conflict(String what) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT, what + ", and nothing was written. Run the merge again.");
  }

  private static void putIfNeeded(Map<Slot, String> statements, Slot slot, @Nullable String sql) {
    if (sql != null) {
      statements.put(slot, sql);
    }
  }
}
