package org.hivemerge.hive.sql;

import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.columns.Stamps;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.ReservedIds;

/** The phases of a merge that write the tables beside its target. */
public final class SideTablePlan {
  public static final String NO_IDS = "No ids to reserve";
  public static final String NO_REJECTS = "No rows to set aside";
  private static final String NO_EVENTS = "No new events to record";

  private final Merge merge;
  private final MergeOptions options;
  private final TargetSql target;
  private final BatchSql batch;
  private final WorkTables work;
  private final HiveServer server;
  private final HiveSettings settings;

  public SideTablePlan(
      Merge merge,
      TargetSql target,
      BatchSql batch,
      WorkTables work,
      HiveServer server,
      HiveSettings settings) {
    this.merge = merge;
    this.target = target;
    this.batch = batch;
    this.work = work;
    this.server = server;
    this.settings = settings;
    options = merge.options();
  }

  /**
   * Adds new columns, and writes the memory of events. Neither can commit with the target's rows,
   * so they come first, after the last check.
   *
   * @param batchName by which a later merge can ask for this batch
   */
  public PhasePlan remember(Findings findings, String batchName) {

    merge.requireFetched(findings);
    if (options.dryRun()) {
      return PhasePlan.idle("Dry run: nothing is written");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    String adding = "";
    if (merge.target().gainsColumns()) {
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

  /** Only has work in the first merge after a rename. */
  public PhasePlan inherit() {
    return ErasedSql.inherit(merge.erased(), target.key(), options.dryRun(), settings);
  }

  /** Refuses to drop old events unless the memory says that they are out of bounds. */
  public void requireBoundRecorded() {
    if (merge.memory().lacksItsBound()) {
      throw Receipts.missing(Slot.BOUND_MEMORY);
    }
  }
}
