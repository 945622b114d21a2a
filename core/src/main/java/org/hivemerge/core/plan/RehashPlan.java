package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;

/**
 * Fills the target's hash column from today's columns, and adds that column if it is missing. It
 * adds no version.
 */
public final class RehashPlan {

  private final MergeOptions options;
  private final Target target;
  private final Column hash;
  private final SideTable memory;
  private final WorkTables work;
  private final Settings settings;

  public RehashPlan(MergeOptions options, Catalog catalog, WorkTables work) {
    this.options = options;
    this.work = work;
    TableSchema stored =
        Lookup.requireFullAcid(Lookup.table(catalog, Option.TARGET, options.target()));
    String name = options.hash();
    if (name == null) {
      throw Option.HASH.refuse("is none, so there is nothing to rehash.");
    }
    if (stored.column("row_hash") != null && !options.ignore().contains("row_hash")) {
      // A misspelt name must not add a second hash column.
      Lookup.column(stored, Option.HASH, name);
    }
    List<Column> added =
        stored.column(name) == null
            ? Collections.singletonList(new Column(name, ColumnType.BIGINT, Column.Layout.PLAIN))
            : Collections.emptyList();
    target = new Target(stored, added, options, catalog, new RunValues(false));
    hash = Objects.requireNonNull(target.hash());
    if (target.history() == null
        && stored.column("valid_to") != null
        && !options.ignore().contains("valid_to")) {
      throw Option.SCD.refuse(
          "is 1, but " + stored + " has a column valid_to. Set it to 2, or ignore that column.");
    }
    memory = new SideTable(catalog, EventMemory.nameFor(options.target()));
    if (memory.table() != null && options.sequence().isEmpty()) {
      throw Option.SEQUENCE.refuse(
          "is not set, but "
              + memory.name()
              + " holds hashes too. Set it as the merges do, or drop that table.");
    }
    settings = new Settings(target.key(), target.values(), false, catalog);
  }

  public PhasePlan count() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.CREATE_SUMMARY, JudgeSql.createSummary(work));
    String rows =
        "SELECT '' AS example FROM "
            + table()
            + " t"
            + (target.added().isEmpty() ? " WHERE " + isOutdated() : "");
    statements.put(Slot.COUNT, JudgeSql.countKeys(work, Findings.COUNTED, rows));
    if (remaps()) {
      statements.put(Slot.COPY, newEventHashes());
    }
    return new PhasePlan(
        "Comparing the hashes of " + target.table() + " with its rows",
        statements,
        settings.forWorkTables());
  }

  /** The memory comes first, because only the target's old hashes lead to its events. */
  public PhasePlan remap(Findings findings, String claim) {
    if (!writes(findings) || !remaps()) {
      return PhasePlan.idle("No events to rehash");
    }
    History history = target.history();
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.REMEMBER,
        Sql.lines(
            "MERGE INTO " + Sql.name(memory.name()) + " m",
            "USING " + Sql.name(work.batch()) + " e",
            "ON "
                + target.key().sameDigest("m.key_digest", "e.key_digest")
                + " AND "
                + target.key().sameDigest("m.event_order", "e.event_order")
                + (history == null ? "" : " AND m.event_time = e.event_time"),
            "WHEN MATCHED AND " + claim + " THEN UPDATE SET event_hash = e.event_hash"));
    return new PhasePlan(
            "Rehashing the events in " + memory.name(), statements, settings.forRewrites())
        .writing(Slot.REMEMBER, memory.name(), false);
  }

  public PhasePlan update(Findings findings, String claim, String finish) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(
        Slot.REPORT,
        Report.select(
            Collections.singletonMap("rehashed_rows", findings.keys(Findings.COUNTED)), finish));
    String addColumn = target.addColumns();
    if (addColumn != null && !options.dryRun()) {
      statements.put(Slot.ADD_COLUMNS, addColumn);
    }
    if (!writes(findings)) {
      return new PhasePlan("No rows are written", statements, settings.forRewrites());
    }
    // UPDATE takes no alias.
    String computed = target.hashOf(target.compared(), Sql::name);
    statements.put(
        Slot.APPLY,
        Sql.lines(
            "UPDATE " + table() + " SET " + Sql.name(hash) + " = " + computed,
            String.format(
                "WHERE (%s IS NULL OR %1$s <> %s) AND %s", Sql.name(hash), computed, claim)));
    return new PhasePlan(
            "Writing " + Messages.count(findings.keys(Findings.COUNTED), "row"),
            statements,
            settings.forRewrites())
        .writing(Slot.APPLY, options.target());
  }

  /** A rehash of an empty table writes nothing that would fail without the column. */
  public void requireColumnAdded() {
    if (!target.added().isEmpty() && !options.dryRun()) {
      throw Receipts.missing(Slot.ADD_COLUMNS);
    }
  }

  private boolean remaps() {
    return memory.table() != null && target.added().isEmpty() && !options.dryRun();
  }

  private String newEventHashes() {
    History history = target.history();
    Column validFrom = target.validFrom();
    return Sql.lines(
        "CREATE TEMPORARY TABLE " + Sql.name(work.batch()) + " STORED AS ORC AS",
        "SELECT m.key_digest, m.event_order, m.event_time, min("
            + target.computedHash()
            + ") AS event_hash",
        "FROM " + table() + " t",
        "JOIN "
            + Sql.name(memory.name())
            + " m ON "
            + target.key().sameDigest("m.key_digest", target.key().digest(Target::stored))
            + " AND "
            + target.key().sameDigest("m.event_hash", target.storedHash()),
        history == null || validFrom == null
            ? ""
            : String.format(
                "WHERE m.event_time >= %s AND (%s OR m.event_time < %s)",
                Target.stored(validFrom), history.isOpen(), Target.stored(history.validTo)),
        "GROUP BY m.key_digest, m.event_order, m.event_time");
  }

  private String isOutdated() {
    return String.format("%s IS NULL OR %1$s <> %s", target.storedHash(), target.computedHash());
  }

  private String table() {
    return Sql.name(options.target());
  }

  private boolean writes(Findings findings) {
    return !options.dryRun() && findings.keys(Findings.COUNTED) > 0;
  }
}
