package org.hivemerge.hivesql.upkeep;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Rehash;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.hivesql.script.Receipts;
import org.hivemerge.hivesql.script.Report;
import org.hivemerge.hivesql.script.Slot;
import org.hivemerge.hivesql.script.Summary;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.server.HiveServer;
import org.hivemerge.hivesql.server.Settings;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.RunValues;

/** The statements of a {@link Rehash}. */
public final class RehashPlan {
  private final Rehash rehash;
  private final Target roles;
  private final TargetSql target;
  private final WorkTables work;
  private final Settings settings;

  public RehashPlan(Rehash rehash, Catalog catalog, HiveServer server, WorkTables work) {
    this.rehash = rehash;
    this.work = work;
    roles = rehash.target();
    target = new TargetSql(roles, catalog, server, new RunValues(false));
    settings = Settings.ofRewrite(roles.table(), roles.key(), roles.values(), server);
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
