package org.hivemerge.hivesql.upkeep;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Rehash;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.hivesql.script.Phase;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.hivesql.script.Receipts;
import org.hivemerge.hivesql.script.Report;
import org.hivemerge.hivesql.script.Slot;
import org.hivemerge.hivesql.script.Summary;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.server.HiveServer;
import org.hivemerge.hivesql.server.Settings;
import org.hivemerge.hivesql.tables.ColumnNames;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.RunValues;
import org.hivemerge.hivesql.text.Sql;

/** The statements of a {@link Rehash}. */
public final class RehashPlan {

  private final Rehash rehash;
  private final Target roles;
  private final TargetSql target;

  private final WorkTables work;
  private final Settings settings;

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  public RehashPlan(MergeOptions options, Catalog catalog, HiveServer server, WorkTables work) {
    this.work = work;
    rehash = new Rehash(options, catalog);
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
    if (rehash.remapsEvents()) {
      statements.put(Slot.COPY, newEventHashes());
    }
    return new PhasePlan(
        "Comparing the hashes of " + roles.table() + " with its rows",
        statements,
        settings.forWorkTables());
  }

  /** The memory comes first, because only the target's old hashes lead to its events. */
  public PhasePlan remap(Findings findings) {
    if (!rehash.writes(findings) || !rehash.remapsEvents()) {
      return PhasePlan.idle("No events to rehash");
    }

    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.REMEMBER,
        Sql.lines(
            "MERGE INTO " + Sql.name(rehash.memory()) + " m",
            "USING " + Sql.name(work.batch()) + " e",
            "ON "
                + target.key().sameDigest("m.key_digest", "e.key_digest")
                + " AND "
                + target.key().sameDigest("m.event_order", "e.event_order")
                + (roles.mode().splices() ? " AND m.event_time = e.event_time" : ""),
            "WHEN MATCHED AND "
                + Phase.WRITE.call()
                + " THEN UPDATE SET event_hash = e.event_hash"));
    return new PhasePlan(
            "Rehashing the events in " + rehash.memory(), statements, settings.forRewrites())
        .writing(Slot.REMEMBER, rehash.memory(), false);
  }

  public PhasePlan update(Findings findings) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.REPORT,
        Report.select(Collections.singletonMap("rehashed_rows", findings.keys(Tally.COUNTED))));
    if (rehash.addsColumn()) {
      statements.put(Slot.ADD_COLUMNS, target.addColumns());
    }
    if (!rehash.writes(findings)) {
      return new PhasePlan("No rows are written", statements, settings.forRewrites());
    }
    // UPDATE takes no alias.
    String computed = target.hashOf(Sql::name);
    String hash = Sql.name(rehash.hash());
    statements.put(
        Slot.APPLY,
        Sql.lines(
            "UPDATE " + target.name() + " SET " + hash + " = " + computed,
            String.format(
                "WHERE (%s IS NULL OR %1$s <> %s) AND %s", hash, computed, Phase.WRITE.call())));
    return new PhasePlan(
            "Writing " + Messages.count(findings.keys(Tally.COUNTED), "row"),
            statements,
            settings.forRewrites())
        .writing(Slot.APPLY, roles.table().name());
  }

  /** A rehash of an empty table writes nothing that would fail without the column. */
  public void requireColumnAdded() {
    if (rehash.addsColumn()) {
      throw Receipts.missing(Slot.ADD_COLUMNS);
    }
  }

  private String newEventHashes() {

    return Sql.temporaryCopy(
        work.batch(),
        Sql.lines(
            "SELECT m.key_digest, m.event_order, m.event_time, min("
                + target.computedHash()
                + ") AS event_hash",
            "FROM " + target.from(),
            "JOIN "
                + Sql.name(rehash.memory())
                + " m ON "
                + target.key().sameDigest("m.key_digest", target.key().digest(ColumnNames::stored))
                + " AND "
                + target.key().sameDigest("m.event_hash", target.storedHash()),
            roles.mode().splices() ? whereEventIsInVersion() : "",
            "GROUP BY m.key_digest, m.event_order, m.event_time"));
  }

  private String whereEventIsInVersion() {
    return String.format(
        "WHERE m.event_time >= %s AND (%s OR m.event_time < %s)",
        target.versions().start(roles.boundaryType()),
        Sql.all(target.versions().isOpen()),
        target.versions().end(roles.boundaryType()));
  }
}
