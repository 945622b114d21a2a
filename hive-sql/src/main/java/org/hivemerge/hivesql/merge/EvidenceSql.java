package org.hivemerge.hivesql.merge;

import static org.hivemerge.hivesql.tables.ColumnNames.staged;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.judge.Extracts;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.values.Losses;
import org.hivemerge.hivesql.script.Slot;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.tables.BatchSql;
import org.hivemerge.hivesql.tables.CellsSql;
import org.hivemerge.hivesql.tables.ColumnNames;
import org.hivemerge.hivesql.tables.KeySql;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.RunValues;
import org.hivemerge.hivesql.text.Sql;

/** Gathers all narrow rows of each key: those of the source, of the target and of the memory. */
final class EvidenceSql {
  private final Merge merge;
  private final TargetSql target;
  private final KeySql key;
  private final BatchSql batch;
  private final BatchKeysSql keys;
  private final RunValues runValues;

  /** The columns that the sides have in common, with their types. */
  private final Map<String, Object> columns = new LinkedHashMap<>();

  /** What merge_verdict gets of each key, by name. */
  private final Map<String, String> aggregates = new LinkedHashMap<>();

  /** What it gets besides, the same for every key. */
  private final Map<String, String> constants = new LinkedHashMap<>();

  EvidenceSql(
      Merge merge,
      TargetSql target,
      BatchSql batch,
      BatchKeysSql keys,
      RunValues runValues,
      boolean namesPartitions) {
    this.merge = merge;
    this.target = target;
    this.key = target.key();
    this.batch = batch;
    this.keys = keys;
    this.runValues = runValues;
    constants.put("scd", Integer.toString(merge.mode().scd()));
    constants.putAll(target.versions().facts(merge.options().datesBatch()));
    addFeatures();
    addHashesAndTimes();
    if (merge.mode().hasSequence()) {
      addVersionsAndEvents("events");
      addBounds();
    } else if (merge.target().takesBatchesInTurn()) {
      addVersionsAndEvents("batch_rows");
    } else {
      addVersions("source_hash IS NULL");
    }
    if (namesPartitions && target.partitions().exist()) {
      columns.put("stored_in", "STRING");
      aggregates.put("partitions", "collect_set(stored_in)");
    }
    if (target.partitions().haveText()) {
      columns.put("goes_to", "STRING");
      aggregates.put("new_partitions", "collect_set(goes_to)");
    }
    // An event shows a delete by its hash.
    addFlag("deletes", batch.hasDeletes() && !columns.containsKey("event_hash"));
    addFlag("erased", looksForErased());
    addFlag("covered", keys.isCovered().isPresent());
  }

  /**
   * The arguments of named_struct that make merge_verdict's facts from a row of {@link #byKey}.
   *
   * @param extracts the SQL for the list of a stack's extracts
   */
  List<String> facts(String extracts) {
    List<String> facts = new ArrayList<>();
    if (merge.options().isStack()) {
      facts.add("'extracts', " + extracts);
    }
    constants.forEach((name, value) -> facts.add(Sql.text(name) + ", " + value));
    aggregates.keySet().forEach(name -> facts.add(Sql.text(name) + ", " + name));
    return facts;
  }

  /**
   * The sides that need a statement of their own. Hive spends a Tez counter on each operator, and a
   * stock server fails a job with more than 120, which one statement with all these joins would be.
   */
  Map<Slot, String> gather(boolean largeBatch, WorkTables work) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    sides(largeBatch)
        .forEach(
            (side, rows) -> {
              if (isGathered(side, largeBatch)) {
                statements.put(side, Sql.temporaryCopy(work.gathered(side), rows));
              }
            });
    if (merge.options().isStack()) {
      statements.put(ExtractsSql.SLOT, ExtractsSql.list(batch, work));
    }
    return statements;
  }

  /**
   * CLUSTER BY moves the grouping behind the shuffle. Before it, collect_list would turn the wide
   * scan of the source from vectors to single rows.
   *
   * @param largeBatch true if it would cost more to pick the batch's keys from the target than to
   *     shuffle all
   * @param gathered the sides that are in work tables by now
   */
  String byKey(boolean largeBatch, Set<Slot> gathered, WorkTables work) {
    Map<Slot, String> sides = sides(largeBatch);
    gathered.forEach(side -> sides.replace(side, "SELECT * FROM " + Sql.name(work.gathered(side))));

    String clustered =
        Sql.lines(
            "SELECT * FROM " + Sql.subquery(String.join("\nUNION ALL\n", sides.values()), "sides"),
            "CLUSTER BY " + key.stagedNames());
    List<String> selected = new ArrayList<>();
    selected.add(key.stagedNames());
    aggregates.forEach((name, aggregate) -> selected.add(aggregate + " AS " + name));
    return Sql.lines(
        Sql.select(selected),
        "FROM " + Sql.subquery(clustered, "clustered"),
        "GROUP BY " + key.stagedNames());
  }

  private void addFeatures() {
    Target roles = merge.target();
    addSwitch("rewrites", roles.endsByRewriting());
    addSwitch(
        "stores_starts",
        roles.takesBatchesInTurn() && merge.mode().keepsHistory() && roles.history().storesStart());
    addSwitch("numbers_versions", merge.ids().isPresent());
    addSwitch("rejects", merge.rejected().isPresent());
    addSwitch("whole_rows", merge.carried().isWhole());
    if (merge.carried().exist()) {
      constants.put("cell_roles", Sql.text(merge.carried().roles()));
    }
  }

  private void addSwitch(String name, boolean isOn) {
    if (isOn) {
      constants.put(name, "true");
    }
  }

  private void addHashesAndTimes() {
    columns.put("source_hash", "BIGINT");
    columns.put("stored_hash", "BIGINT");
    columns.put("stored_from", timeType());
    columns.put("stored_to", timeType());
    aggregates.put("source_rows", "count(source_hash)");
    aggregates.put("least_hash", "min(source_hash)");
    aggregates.put("greatest_hash", "max(source_hash)");
    if (batch.canLose()) {
      columns.put("loss", "STRING");
      aggregates.put("loss", "min(loss)");
      aggregates.put(
          "lossy_columns",
          "collect_set(regexp_replace(loss, " + Sql.text(Losses.VALUES) + ", ''))");
    }
  }

  private void addVersions(String isStored) {
    String more = "";
    if (JudgeSql.hasIdsAndValues(merge)) {
      columns.put("stored_id", "BIGINT");
      columns.put("cells", "BINARY");
      more = ", stored_id, cells";
    }
    aggregates.put(
        "versions",
        "collect_list(IF("
            + isStored
            + ",\n  struct(stored_hash, stored_from, stored_to"
            + more
            + "), NULL))");
  }

  private void addVersionsAndEvents(String fact) {
    String isStored = "source_hash IS NULL AND event_order IS NULL";
    addVersions(isStored);
    columns.put("event_hash", "BIGINT");
    columns.put("event_time", timeType());
    columns.put("event_order", "STRING");
    columns.put("event_batch", "STRING");
    aggregates.put(
        fact,
        "collect_list(IF("
            + isStored
            + ", NULL,\n  struct(event_hash, event_time, event_order, event_batch"
            + (merge.carried().exist() ? ", cells" : "")
            + ")))");
  }

  private void addBounds() {
    if (merge.options().datesBatch()) {
      constants.put(
          "absence",
          runValues.of(
              "absence", () -> Sql.text(merge.batch().sequence().absence(merge.options().asOf()))));
    }
    constants.put("oldest", runValues.of("oldest", () -> Sql.text(merge.memory().oldestOrder())));
  }

  private void addFlag(String name, boolean needed) {
    if (needed) {
      columns.put(name, "BOOLEAN");
      aggregates.put(name, "max(" + name + ")");
    }
  }

  private Map<Slot, String> sides(boolean largeBatch) {
    Map<Slot, String> sides = new EnumMap<>(Slot.class);
    sides.put(Slot.GATHER_SOURCE, sourceRows());
    sides.put(Slot.GATHER_STORED, storedRows(largeBatch));
    if (readsMemory()) {
      sides.put(Slot.GATHER_EVENTS, rememberedRows());
    }
    return sides;
  }

  private boolean isGathered(Slot side, boolean largeBatch) {
    if (side == Slot.GATHER_STORED) {
      return merge.options().scope() != null || (readsMemory() && !keys.readsAll(largeBatch));
    }
    return side == Slot.GATHER_EVENTS || looksForErased();
  }

  private boolean readsMemory() {
    return merge.mode().hasSequence() && (merge.memory().isUsable() || runValues.areVariables());
  }

  /** A written plan must also honour the erasures that come after it. */
  private boolean looksForErased() {
    return merge.erased().exists() || runValues.areVariables();
  }

  private String sourceRows() {
    Map<String, String> values = new HashMap<>();
    values.put("source_hash", batch.hashOrDelete());
    values.put("loss", batch.loss());
    values.put("deletes", "s.deletes");
    values.put("goes_to", batch.unlessDelete(target.partitions().fullName(batch::valueOrNull)));
    values.put("erased", "x.hive_merge_digest IS NOT NULL");
    values.put("event_hash", batch.unlessDelete(batch.hash()));
    if (merge.batch().isOrdered()) {
      values.put("event_time", "s.event_time");
      values.put("event_order", "s.event_order");
    } else {
      values.put("event_order", Sql.text(Extracts.SINGLE));
    }
    if (merge.carried().exist()) {
      values.put("cells", batch.cells());
    }
    return Sql.lines(
        select(batch::value, values),
        "FROM " + batch.from(),
        looksForErased()
            ? "LEFT JOIN "
                + runValues.of("erased_keys", this::erasedDigests)
                + " x\n  ON "
                + key.sameDigest("x.hive_merge_digest", key.digest(batch::value))
            : "");
  }

  /** Each digest once, under a name that clashes with no column of a user's. */
  private String erasedDigests() {
    return merge.erased().exists()
        ? "(SELECT DISTINCT digest AS hive_merge_digest FROM "
            + Sql.name(merge.erased().name())
            + ")"
        : "(SELECT 'none' AS hive_merge_digest)";
  }

  private String storedRows(boolean largeBatch) {
    Map<String, String> values = new HashMap<>();
    values.put("stored_hash", target.storedHash());
    values.put("stored_in", target.partitions().name(ColumnNames::stored));
    values.put("stored_from", target.versions().start(timeType()));
    values.put("stored_to", target.versions().end(timeType()));
    Optional.ofNullable(merge.target().versionId())
        .ifPresent(id -> values.put("stored_id", ColumnNames.stored(id)));
    if (merge.carried().exist()) {
      values.put("cells", new CellsSql(merge.carried(), target).ofStored());
    }
    keys.isCovered().ifPresent(covered -> values.put("covered", covered));
    return Sql.lines(
        select(ColumnNames::stored, values),
        "FROM " + target.from(),
        keys.readsAll(largeBatch)
            ? ""
            : "LEFT SEMI JOIN " + Sql.subquery(keys.keys(), "b") + " ON " + key.joinsStored("b"),
        Sql.where(target.versions().bearsOnBatch()));
  }

  private String rememberedRows() {
    Map<String, String> values = new HashMap<>();
    values.put("event_hash", "m.event_hash");
    values.put("event_time", "m.event_time");
    values.put("event_order", "m.event_order");
    values.put("event_batch", "m.batch");
    if (merge.memory().holdsValues()) {
      values.put("cells", "m." + EventMemory.VALUES);
    }
    Function<Column, String> ofKeys = column -> "k." + staged(column);
    String distinct =
        "SELECT DISTINCT " + key.stagedNames() + " FROM " + Sql.subquery(keys.keys(), "repeated");
    return Sql.lines(
        select(ofKeys, values),
        "FROM " + runValues.of("events", new MemorySql(merge, target)::rows) + " m",
        "JOIN "
            + Sql.subquery(distinct, "k")
            + " ON "
            + key.sameDigest("m.key_digest", key.digest(ofKeys)));
  }

  private String select(Function<Column, String> keyValue, Map<String, String> values) {
    List<String> selected = new ArrayList<>();
    selected.add(key.select(keyValue));
    columns.forEach(
        (name, type) -> selected.add(values.getOrDefault(name, Sql.nullOf(type)) + " AS " + name));
    return Sql.select(selected);
  }

  private ColumnType timeType() {
    return merge.target().timeType();
  }
}
