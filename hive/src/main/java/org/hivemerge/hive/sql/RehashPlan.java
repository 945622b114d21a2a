package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Rehash;
import org.hivemerge.core.schema.Catalog;

/** The statements of a {@link Rehash}. */
public final class RehashPlan {
  private final Rehash rehash;
  private final Target roles;
  private final TargetSql target;
  private final WorkTables work;
  private final HiveSettings settings;

  public RehashPlan(Rehash rehash, Catalog catalog, HiveServer server, WorkTables work) {
    this.rehash = rehash;
    this.work = work;
    roles = rehash.target();
    target = new TargetSql(roles, catalog, server, new RunValues(false));
    settings = HiveSettings.ofRewrite(roles.table(), roles.key(), roles.values(), server);
  }

  public PhasePlan count() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, Summary.create(work));
    String rows =
        "SELECT '' AS example FROM "
            + target.from()
            + (roles.gainsColumns() ? "" : " WHERE " + target.hasOutdatedHash());
    statements.put(Slot.COUNT, Summary.countKeys(work, Tally.COUNTED, rows));
    return new PhasePlan(
        "Comparing the hashes of " + roles.table() + " with its rows",
        statements,
        settings.forWorkTables());
  }

  public PhasePlan update(Findings findings) {
    long rows = findings.keys(Tally.COUNTED);
    String report = Report.select(Collections.singletonMap("rehashed_rows", rows));
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (rehash.addsColumn()) {
      statements.put(Slot.ADD_COLUMNS, target.addColumns());
    }
    if (!rehash.writes(findings)) {
      return new PhasePlan("No rows are written", statements, settings.forRewrites())
          .withReport(report);
    }
    statements.put(Slot.APPLY, target.rehash());
    return new PhasePlan(
            "Writing " + Messages.count(rows, "row"), statements, settings.forRewrites())
        .writing(Slot.APPLY, roles.table().name())
        .withReport(report);
  }

  /** A rehash of an empty table writes nothing that would fail without the column. */
  public void requireColumnAdded() {
    if (rehash.addsColumn()) {
      throw Receipts.missing(Slot.ADD_COLUMNS);
    }
  }
}
