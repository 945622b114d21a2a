package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.core.timeline.Finding;
import org.jspecify.annotations.Nullable;

/**
 * Turns a merge into statements. They come in phases, and each later one is handed out only once
 * the findings so far allow it. A slot that is left out is not needed.
 */
public final class MergePlan {

  private final Merge merge;
  private final MergeOptions options;
  private final HiveServer server;
  private final WorkTables work;
  private final RunValues values;
  private final boolean takesShortcuts;
  private final TargetSql target;
  private final BatchSql batch;
  private final BatchKeysSql keys;
  private final FixedPartitionsSql fixed;

  private final ApplySql applySql;
  private final HiveSettings settings;
  private final MergeSettings tuned;

  /**
   * Throws a {@link Refusal} if the options do not fit the tables.
   *
   * @param partitions the rows of {@link WorkTables#partitions}, or null if all partitions are read
   */
  public MergePlan(
      MergeOptions options,
      Catalog catalog,
      Trust trust,
      HiveServer server,
      WorkTables work,
      @Nullable Set<String> partitions) {
    this(options, catalog, trust, server, work, partitions, new RunValues(false));
  }

  MergePlan(
      MergeOptions options,
      Catalog catalog,
      Trust trust,
      HiveServer server,
      WorkTables work,
      @Nullable Set<String> partitions,
      RunValues values) {
    this.options = options;
    this.server = server;
    this.work = work;
    this.values = values;
    merge = new Merge(options, catalog, trust);
    takesShortcuts = !values.areVariables() && server.optimizesMerge();
    target = new TargetSql(merge.target(), catalog, server, values);
    batch = new BatchSql(merge, target, work, server);
    fixed = new FixedPartitionsSql(merge, target, batch, partitions);
    keys = BatchKeysSql.of(merge, target, batch, server);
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
    if (HiveSettings.disablesGuards(server)) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_SERVER,
          HiveSettings.SWALLOWS_ERRORS
              + " is locked at true, so a merge could not stop when another writer changes the same rows. Ask the administrator to unlock it.");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.putAll(copy());
    if (takesShortcuts && !work.areOfWrittenPlan()) {
      fixed.list(work).ifPresent(list -> statements.put(Slot.LIST_PARTITIONS, list));
    }
    return new PhasePlan("Merging " + merge.describe(), statements, settings.forCasts());
  }

  /** Copies the narrow rows that need joins of their own. */
  public PhasePlan gather() {
    FoldedSql nothing = new FoldedSql(merge, batch, false);
    Map<Slot, String> statements = evidence(nothing).gather(shufflesAllKeys(), work);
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
    boolean isTiny =
        takesShortcuts
            && !work.areOfWrittenPlan()
            && !gathered.contains(Slot.GATHER_SOURCE)
            && tuned.isTinyBatch();
    FoldedSql folded = new FoldedSql(merge, batch, isTiny);
    JudgeSql sql = new JudgeSql(merge, target, folded, work);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, Summary.create(work));
    statements.put(Slot.CREATE_WANTED, sql.createWanted());
    statements.put(Slot.CREATE_EDITS, sql.createEdits());
    EvidenceSql evidence = evidence(folded);
    statements.put(
        Slot.JUDGE,
        sql.judge(evidence, evidence.byKey(shufflesAllKeys(), gathered, work), extracts));
    merge
        .ids()
        .ifPresent(ids -> statements.put(Slot.FIND_IDS, new IdsSql(ids, target).findHighest(work)));
    return new PhasePlan(
        "Comparing " + options.source() + " with " + options.target(),
        statements,
        tuned.forNarrowRows());
  }

  /** Refuses the batch if any key has a problem, and otherwise may look at all stored rows. */
  public PhasePlan inspect(Findings findings, boolean countsStoredRows) {
    merge.requireNoProblem(findings);
    merge.requireAddablePartitions(findings);
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (countsStoredRows) {
      statements.put(Slot.COUNT, countStoredRows());
    }
    return new PhasePlan(
        merge
            .warning(findings)
            .orElse(
                findings.rejectedRows() == 0
                    ? "The batch passed all checks"
                    : "The batch has few enough bad rows"),
        statements,
        settings.forWorkTables());
  }

  /** Fetches the rows to write. */
  public PhasePlan fetch(Findings findings) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);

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

  /** The phases between the fetch and the write. */
  public SideTablePlan sideTables() {
    return new SideTablePlan(merge, target, batch, work, server, settings);
  }

  /** Mends the hashes that others have left wrong, so that later merges can go by them again. */
  public PhasePlan mend(Findings findings) {
    if (!merge.mendsHashes(findings)) {
      return PhasePlan.idle("No hashes to mend");
    }
    return new PhasePlan(
            "Mending the hashes of " + Messages.count(StoredHash.outdated(findings), "row"),
            Collections.singletonMap(Slot.MEND, target.rehash()),
            settings.forRewrites())
        .writing(Slot.MEND, options.target());
  }

  /** Writes the target. */
  public PhasePlan apply(Findings findings) {
    if (!options.dryRun() && merge.target().gainsColumns()) {
      throw Receipts.missing(Slot.ADD_COLUMNS);
    }
    if (!merge.writes(findings)) {
      String why = options.dryRun() ? "Dry run" : "Nothing changed";
      return new PhasePlan(
          why + ": " + options.target() + " is not written",
          Collections.emptyMap(),
          settings.forTarget());
    }
    Shortcuts shortcuts = tuned.shortcuts(findings, work.edits());
    return new PhasePlan(
            "Writing " + Messages.count(findings.changedKeys(), "key") + " to " + options.target(),
            Collections.singletonMap(Slot.APPLY, applySql.apply(findings, shortcuts)),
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

  Map<Slot, String> copy() {
    return batch.isCopied()
        ? Collections.singletonMap(Slot.COPY, batch.copy())
        : Collections.emptyMap();
  }

  private EvidenceSql evidence(FoldedSql folded) {
    FactsSql facts = new FactsSql(merge, target, batch, keys, folded, values, takesShortcuts);
    return new EvidenceSql(merge, target, batch, keys, fixed, facts, values);
  }

  private String countStoredRows() {
    List<String> selected = new ArrayList<>();
    selected.add("1 AS " + StoredHash.STORED_ROWS.label());
    List<Finding> counted = Collections.singletonList(StoredHash.STORED_ROWS);
    if (merge.distrustsHashes()) {
      String hash = ColumnNames.stored(Objects.requireNonNull(merge.target().hash()));
      selected.add(
          String.format(
              "IF(%s <> %s, 1, 0) AS %s",
              hash, target.computedHash(), StoredHash.WRONG_HASH.label()));
      selected.add(
          String.format("IF(%s IS NULL, 1, 0) AS %s", hash, StoredHash.MISSING_HASH.label()));
      counted = Arrays.asList(StoredHash.values());
    }
    return Summary.addSums(
        work,
        counted,
        Sql.subquery(Sql.lines(Sql.select(selected), "FROM " + target.from()), "hashed"));
  }

  /** A written plan must suit a batch of any size. */
  private boolean shufflesAllKeys() {
    return !values.areVariables() && tuned.shufflesAllKeys();
  }
}
