package org.hivemerge.hivesql.merge;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.hivesql.script.Receipts;
import org.hivemerge.hivesql.script.Report;
import org.hivemerge.hivesql.script.Slot;
import org.hivemerge.hivesql.script.Summary;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.server.HiveServer;
import org.hivemerge.hivesql.server.Settings;
import org.hivemerge.hivesql.tables.BatchSql;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.RunValues;
import org.hivemerge.hivesql.tuning.MergeSettings;
import org.hivemerge.hivesql.tuning.Shortcuts;
import org.jspecify.annotations.Nullable;

/**
 * Turns a merge into statements. They come in phases, and each later one is handed out only once
 * the findings so far allow it. A slot that is left out is not needed.
 */
public final class MergePlan {
  public static final String NO_IDS = "No ids to reserve";
  public static final String NO_REJECTS = "No rows to set aside";
  private static final String NO_EVENTS = "No new events to record";

  private final Merge merge;
  private final MergeOptions options;
  private final HiveServer server;
  private final WorkTables work;
  private final RunValues values;
  private final boolean takesShortcuts;
  private final TargetSql target;
  private final BatchSql batch;
  private final FixedPartitionsSql fixed;
  private final EvidenceSql evidence;
  private final ApplySql applySql;
  private final Settings settings;
  private final MergeSettings tuned;

  /**
   * Throws a {@link Refusal} if the options do not fit the tables.
   *
   * @param partitions the rows of {@link WorkTables#partitions}, or null if all partitions are read
   */
  public MergePlan(
      MergeOptions options,
      Catalog catalog,
      HiveServer server,
      WorkTables work,
      @Nullable Set<String> partitions) {
    this(options, catalog, server, work, partitions, new RunValues(false));
  }

  MergePlan(
      MergeOptions options,
      Catalog catalog,
      HiveServer server,
      WorkTables work,
      @Nullable Set<String> partitions,
      RunValues values) {
    this.options = options;
    this.server = server;
    this.work = work;
    this.values = values;
    merge = new Merge(options, catalog);
    takesShortcuts = !values.areVariables() && server.optimizesMerge();
    target = new TargetSql(merge.target(), catalog, server, values);
    batch = new BatchSql(merge, target, work, server);
    fixed = new FixedPartitionsSql(merge, target, batch, partitions);
    evidence =
        new EvidenceSql(
            merge,
            target,
            batch,
            BatchKeysSql.of(merge, target, batch, server),
            fixed,
            values,
            takesShortcuts);
    applySql = new ApplySql(merge, target, work, server, values);
    tuned =
        new MergeSettings(
            merge, target, batch.table(), server, work.areOfWrittenPlan(), takesShortcuts);
    settings = tuned.plain();
  }

  public Merge merge() {
    return merge;
  }

  /**
   * Copies the source in the target's types, unless it can be read in place, and may list its
   * partitions.
   */
  public PhasePlan prepare() {
    if (Settings.disablesGuards(server)) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_SERVER,
          Settings.SWALLOWS_ERRORS
              + " is locked at true, so a merge could not stop when another writer changes the same rows. Ask the administrator to unlock it.");
    }
    if (new ScriptNeeds(merge).laterFunctions() && !server.hasFunction("merge_pack")) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION,
          "These options need the functions of the install.hql that came with this jar.");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.putAll(copy());
    if (takesShortcuts && !work.areOfWrittenPlan()) {
      fixed.list(work).ifPresent(list -> statements.put(Slot.LIST_PARTITIONS, list));
    }
    return new PhasePlan("Merging " + merge.describe(), statements, settings.forCasts());
  }

  /** Copies the narrow rows that need joins of their own. Earlier scripts lack this phase. */
  public PhasePlan gather() {
    Map<Slot, String> statements = evidence.gather(isLargeBatch(), work);
    // A written plan has such statements of its own, which need the settings.
    return statements.isEmpty() && !work.areOfWrittenPlan()
        ? PhasePlan.idle("No keys need looking up first")
        : new PhasePlan(
            "Looking up the keys of " + options.source(), statements, tuned.forNarrowRows());
  }

  /**
   * Gives each key its verdict, from the sides that these statements have gathered and from the
   * others.
   *
   * @param extracts for a stack, its {@link ExtractsSql#literal}
   */
  public PhasePlan judge(Set<Slot> gathered, String extracts) {
    Set<Slot> tinySides = tinySides();
    tinySides.removeAll(gathered);
    FoldedSql folded = new FoldedSql(merge, target, batch, tinySides);
    JudgeSql sql = new JudgeSql(merge, target, folded, work);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, Summary.create(work));
    statements.put(Slot.CREATE_WANTED, sql.createWanted());
    statements.put(Slot.CREATE_EDITS, sql.createEdits());
    statements.put(
        Slot.JUDGE,
        sql.judge(evidence, evidence.byKey(isLargeBatch(), gathered, folded, work), extracts));
    merge
        .ids()
        .ifPresent(ids -> statements.put(Slot.FIND_IDS, new IdsSql(ids, target).findHighest(work)));
    return new PhasePlan(
        "Comparing " + options.source() + " with " + options.target(),
        statements,
        tuned.forNarrowRows());
  }

  /** Refuses the batch if any key has a problem, and otherwise tries some stored hashes. */
  public PhasePlan sample(Findings findings) {
    merge.requireNoProblem(findings);
    merge.requireAddablePartitions(findings);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (merge.doubtsStoredHashes(findings)) {
      statements.put(
          Slot.SAMPLE_HASHES,
          new HashCheckSql(target, work).sample(findings.examples(Tally.PARTITION)));
    }
    return new PhasePlan(
        merge
            .warning(findings)
            .orElse(
                findings.rejectedRows() == 0
                    ? "The batch passed all checks"
                    : "The batch has few enough bad rows"),
        statements,
        settings.forSample());
  }

  /** Refuses the same, and otherwise fetches the rows to write. */
  public PhasePlan fetch(Findings findings) {
    merge.requireNoProblem(findings);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (StoredHash.needsSearch(findings)) {
      statements.put(Slot.SEARCH_HASHES, new HashCheckSql(target, work).search());
    }
    if (!merge.writes(findings)) {
      return new PhasePlan("No rows need to be written", statements, settings.forWorkTables());
    }
    FetchSql sql =
        new FetchSql(
            merge, target, batch, fixed, work, takesShortcuts, ReservedIds.highestTaken(findings));
    boolean wasFolded = findings.has(Tally.FOLDED_FETCH);
    String widen = sql.widenEdits();
    if (widen != null && !wasFolded) {
      statements.put(Slot.WIDEN_EDITS, widen);
    }
    if (findings.keys(Action.ADD) > 0 && !wasFolded) {
      statements.put(Slot.FETCH, sql.fetch(findings.fetchMeetsCopies()));
    }
    if (findings.keys(Action.COPY) > 0) {
      statements.put(Slot.FETCH_STORED, sql.fetchStored());
    }
    if (wasFolded && statements.isEmpty()) {
      return PhasePlan.idle("The new and changed rows have been read");
    }
    return new PhasePlan(
        "Reading " + Messages.count(findings.rowsToFetch(), "new or changed row"),
        statements,
        tuned.forFetch());
  }

  /**
   * Adds new columns, and writes the memory of events. Neither can commit with the target's rows,
   * so they come first, after the last check.
   *
   * @param batchName by which a later merge can ask for this batch
   */
  public PhasePlan remember(Findings findings, String batchName) {
    merge.requireCurrentHashes(findings);
    merge.requireFetched(findings);
    if (options.dryRun()) {
      return PhasePlan.idle("Dry run: nothing is written");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    String adding = "";
    if (addsColumns()) {
      statements.put(Slot.ADD_COLUMNS, target.addColumns());
      adding = "Adding " + Messages.list(merge.target().added()) + " to " + options.target() + ". ";
    }
    long events = findings.keys(MemoryChange.REMEMBER);
    boolean forgets = findings.keys(MemoryChange.FORGET) > 0;
    if (events == 0 && !forgets) {
      return statements.isEmpty()
          ? PhasePlan.idle(NO_EVENTS)
          : new PhasePlan(adding + NO_EVENTS, statements, settings.forTarget());
    }
    EventMemory memory = merge.memory();
    statements.putAll(new MemorySql(merge, target).write(work, forgets, batchName));
    return new PhasePlan(
            adding + "Recording " + Messages.count(events, "new event") + " in " + memory.name(),
            statements,
            settings.forTarget())
        .writing(Slot.REMEMBER, memory.name());
  }

  /** Tells whether that phase adds a column to the memory. A new property is no write. */
  public boolean widensMemory() {
    return new MemorySql(merge, target).upgrade().containsKey(Slot.CREATE_MEMORY);
  }

  /** Only for a target with version ids. */
  public PhasePlan reserve(Findings findings) {
    ReservedIds ids = merge.ids().get();
    if (options.dryRun() || !ReservedIds.needReserving(findings)) {
      return PhasePlan.idle(NO_IDS);
    }
    return new PhasePlan(
            "Reserving " + Messages.count(findings.keys(Tally.NEW_ID), "id") + " in " + ids.name(),
            new IdsSql(ids, target).reserve(findings),
            settings.forTarget())
        .writing(Slot.RESERVE, ids.name());
  }

  /** Only for a merge that may set bad rows aside. */
  public PhasePlan reject(Findings findings) {
    RejectedRows table = merge.rejected().get();
    if (options.dryRun() || findings.rejectedRows() == 0) {
      return PhasePlan.idle(NO_REJECTS);
    }
    String writer = Stamps.writer(options.start(), server.runToken());
    return new PhasePlan(
            "Warning: setting "
                + Messages.count(findings.rejectedRows(), "row")
                + " aside in "
                + table.name(),
            new RejectSql(table, target.key(), batch)
                .write(work, findings, options.start(), writer),
            settings.forRewrites())
        .writing(Slot.REJECT, table.name(), false);
  }

  /** Writes the target. */
  public PhasePlan apply(Findings findings) {
    merge.requireFetched(findings);
    if (!options.dryRun() && addsColumns()) {
      throw Receipts.missing(Slot.ADD_COLUMNS);
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.REPORT, Report.select(findings.countInto(StepRecord.EMPTY)));
    if (!merge.writes(findings)) {
      String why = options.dryRun() ? "Dry run" : "Nothing changed";
      return new PhasePlan(
          why + ": " + options.target() + " is not written", statements, settings.forTarget());
    }
    Shortcuts shortcuts =
        new Shortcuts(
            target, findings, takesShortcuts, tuned.isTinyTarget() ? null : work.edits(), server);
    statements.put(Slot.APPLY, applySql.apply(findings, shortcuts));
    return new PhasePlan(
            "Writing " + Messages.count(findings.changedKeys(), "key") + " to " + options.target(),
            statements,
            tuned.forWrite(findings, shortcuts))
        .writing(Slot.APPLY, options.target());
  }

  /** Drops old events, and looks at the written keys again if the write overlapped with another. */
  public PhasePlan verify(boolean overlapped) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    String progress = "Finished";
    if (overlapped) {
      statements.put(Slot.RECHECK, applySql.recheck());
      progress =
          "Another writer changed "
              + options.target()
              + " at the same time. Looking for duplicates";
    }
    if (!merge.prunes()) {
      return new PhasePlan(progress, statements, settings.forWorkTables());
    }
    statements.putAll(new MemorySql(merge, target).prune());
    return new PhasePlan(progress, statements, settings.forWorkTables())
        .writing(Slot.PRUNE_MEMORY, merge.memory().name(), false);
  }

  /** Refuses to drop old events unless the memory says that they are out of bounds. */
  public void requireBoundRecorded() {
    if (merge.memory().lacksItsBound()) {
      throw Receipts.missing(Slot.BOUND_MEMORY);
    }
  }

  Map<Slot, String> copy() {
    return batch.isCopied()
        ? Collections.singletonMap(Slot.COPY, batch.copy())
        : Collections.emptyMap();
  }

  private boolean addsColumns() {
    return !merge.target().added().isEmpty();
  }

  private Set<Slot> tinySides() {
    Set<Slot> sides = EnumSet.noneOf(Slot.class);
    if (takesShortcuts && !work.areOfWrittenPlan()) {
      // An earlier install.hql did not create the function.
      if (tuned.isTinyBatch() && server.hasFunction("merge_pack")) {
        sides.add(Slot.GATHER_SOURCE);
      }
      if (tuned.isTinyTarget()) {
        sides.add(Slot.GATHER_STORED);
      }
    }
    return sides;
  }

  /** A written plan must suit a batch of any size. */
  private boolean isLargeBatch() {
    return !values.areVariables() && tuned.isLargeBatch();
  }
}
