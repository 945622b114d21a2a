package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.jobs.Rollback;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ReservedIds;

/**
 * The statements of a {@link Rollback}. The memory of events comes last, because a rerun needs it
 * to tell which keys are new.
 */
public final class RollbackPlan {
  private final Rollback rollback;
  private final TableName name;
  private final TargetSql target;
  private final UndoneSql undone;
  private final RewindSql rewind;
  private final WorkTables work;
  private final HiveSettings settings;

  public RollbackPlan(Rollback rollback, Catalog catalog, HiveServer server, WorkTables work) {
    this.rollback = rollback;
    this.work = work;
    Target roles = rollback.target();
    name = roles.table().name();
    target = new TargetSql(roles, catalog, server, new RunValues(false));
    undone = new UndoneSql(rollback, target, work);
    rewind =
        new RewindSql(
            target,
            undone,
            work,
            roles.stamps().values(rollback.options().start(), server.runToken()));
    settings = HiveSettings.ofMerge(roles, server);
    if (!server.optimizesMerge()) {
      settings.distrustVectors();
    }
  }

  public PhasePlan find() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.COPY, undone.findKeys());
    if (rollback.events().exist()) {
      statements.put(Slot.GATHER_EVENTS, undone.findEvents());
    }
    return new PhasePlan(
        "Finding what " + name + " recorded from " + rollback.sinceText() + " on",
        statements,
        settings.forCasts());
  }

  public PhasePlan count() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, Summary.create(work));
    statements.put(Slot.COUNT, undone.count());
    rollback
        .ids()
        .ifPresent(ids -> statements.put(Slot.FIND_IDS, new IdsSql(ids, target).findHighest(work)));
    return new PhasePlan("Counting it", statements, settings.forCasts());
  }

  public PhasePlan reserve(Findings findings) {
    rollback.requireNoProblem(findings);
    if (!rollback.reservesIds(findings)) {
      return PhasePlan.idle(SideTablePlan.NO_IDS);
    }
    ReservedIds ids = rollback.ids().get();
    return new PhasePlan(
            "Noting the highest id in " + ids.name(),
            new IdsSql(ids, target).reserve(findings),
            settings.forTarget())
        .writing(Slot.RESERVE, ids.name());
  }

  public PhasePlan note(Findings findings) {
    Map<String, String> note = rollback.missingNote(findings);
    if (note.isEmpty()) {
      return PhasePlan.idle(
          rollback.options().dryRun()
              ? "Dry run: nothing is written"
              : "There is nothing to take back");
    }
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (rewind.copiesRows(findings)) {
      statements.put(Slot.COPY_REOPENED, rewind.copyReopened());
    }
    statements.put(Slot.NOTE_ROLLBACK, Sql.setProperties(name, note));
    return new PhasePlan(
        "Noting the rollback in the properties of " + name + ", so that no token skips the reload",
        statements,
        settings.forCasts());
  }

  public PhasePlan apply(Findings findings) {
    if (!rollback.missingNote(findings).isEmpty()) {
      throw Receipts.missing(Slot.NOTE_ROLLBACK);
    }
    if (!rollback.writesTarget(findings)) {
      return PhasePlan.idle(name + " is not written");
    }
    return new PhasePlan(
            "Taking back "
                + Messages.count(findings.keys(Undoable.UNDONE_KEYS), "key")
                + " of "
                + name,
            Collections.singletonMap(Slot.APPLY, rewind.apply(findings)),
            settings.forRollback())
        .writing(Slot.APPLY, name);
  }

  /** The order of a stored boundary is empty, so only its time tells it from the key's others. */
  public PhasePlan forget(Findings findings) {
    String report = report(findings);
    if (!rollback.forgets(findings)) {
      return PhasePlan.reporting("No events are forgotten", report);
    }
    TableName memory = rollback.events().name();
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.FORGET,
        Sql.lines(
            "MERGE INTO " + Sql.name(memory) + " m",
            "USING " + Sql.name(undone.events()) + " e",
            "ON " + target.key().sameDigest("m.key_digest", "e.key_digest"),
            "  AND " + target.key().sameDigest("m.event_order", "e.event_order"),
            "WHEN MATCHED AND (m.event_order <> '' OR "
                + undone.isLaterEvent()
                + ") AND "
                + Phase.WRITE.call(),
            "  THEN DELETE"));
    return new PhasePlan(
            "Forgetting "
                + Messages.count(findings.keys(Undoable.FORGOTTEN_EVENTS), "event")
                + " in "
                + memory,
            statements,
            settings.forRewrites())
        .writing(Slot.FORGET, memory)
        .withReport(report);
  }

  private static String report(Findings findings) {
    Map<String, Object> counts = new LinkedHashMap<>();
    EnumSet.range(Undoable.UNDONE_KEYS, Undoable.FORGOTTEN_EVENTS)
        .forEach(count -> counts.put(count.label(), findings.keys(count)));
    return Report.select(counts);
  }
}
