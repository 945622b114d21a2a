package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/** Gathers all narrow rows of each key: those of the source, of the target and of the memory. */
final class EvidenceSql {
  private final MergeOptions options;
  private final Target target;
  private final Key key;
  private final Batch batch;
  private final ErasedKeys erased;
  private final @Nullable EventMemory memory;
  private final RunValues runValues;
  private final Partitions partitions;

  /** True if nothing but a function around the scope can keep it from ORC's filter. */
  private final boolean hidesScope;

  /** The columns that the sides have in common, with their types. */
  private final Map<String, Object> columns = new LinkedHashMap<>();

  /** What merge_verdict gets of each key, by name. */
  private final Map<String, String> aggregates = new LinkedHashMap<>();

  /** What it gets besides, the same for every key. */
  private final Map<String, String> constants = new LinkedHashMap<>();

  EvidenceSql(
      MergeOptions options,
      Target target,
      Batch batch,
      ErasedKeys erased,
      @Nullable EventMemory memory,
      RunValues runValues,
      boolean namesPartitions,
      boolean hidesScope) {
    this.hidesScope = hidesScope;
    this.options = options;
    this.runValues = runValues;
    this.target = target;
    this.key = target.key();
    this.batch = batch;
    this.erased = erased;
    this.memory = memory;
    partitions = new Partitions(target);
    columns.put("source_hash", "BIGINT");
    columns.put("stored_hash", "BIGINT");
    columns.put("stored_from", target.timeType());
    columns.put("stored_to", target.timeType());
    aggregates.put("source_rows", "count(source_hash)");
    aggregates.put("least_hash", "min(source_hash)");
    aggregates.put("greatest_hash", "max(source_hash)");
    if (batch.canLose()) {
      columns.put("loss", "STRING");
      aggregates.put("loss", "min(loss)");
    }
    String isStored = "source_hash IS NULL" + (memory == null ? "" : " AND event_order IS NULL");
    aggregates.put(
        "versions",
        "collect_list(IF(" + isStored + ",\n  struct(stored_hash, stored_from, stored_to), NULL))");
    if (memory != null) {
      columns.put("event_hash", "BIGINT");
      columns.put("event_time", target.timeType());
      columns.put("event_order", "STRING");
      columns.put("event_batch", "STRING");
      aggregates.put(
          "events",
          "collect_list(IF("
              + isStored
              + ", NULL,\n  struct(event_hash, event_time, event_order, event_batch)))");
    }
    if (namesPartitions && partitions.exist()) {
      columns.put("stored_in", "STRING");
      aggregates.put("partitions", "collect_set(stored_in)");
    }
    if (partitions.haveText()) {
      columns.put("goes_to", "STRING");
      aggregates.put("new_partitions", "collect_set(goes_to)");
    }
    addFlag("deletes", batch.hasDeletes() && memory == null);
    addFlag("erased", looksForErased());
    addFlag("covered", options.snapshot());
    addConstants();
  }

  /** The arguments of named_struct that make merge_verdict's facts from a row of {@link #byKey}. */
  List<String> facts() {
    List<String> facts = new ArrayList<>();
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
    gathered.forEach(side -> sides.put(side, "SELECT * FROM " + Sql.name(work.gathered(side))));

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

  private Map<Slot, String> sides(boolean largeBatch) {
    Map<Slot, String> sides = new EnumMap<>(Slot.class);
    sides.put(Slot.GATHER_SOURCE, sourceRows());
    sides.put(Slot.GATHER_STORED, storedRows(largeBatch));
    if (memory != null && readsMemory()) {
      sides.put(Slot.GATHER_EVENTS, rememberedRows(memory));
    }
    return sides;
  }

  private boolean isGathered(Slot side, boolean largeBatch) {
    if (side == Slot.GATHER_STORED) {
      return options.scope() != null || (readsMemory() && !readsAllKeys(largeBatch));
    }
    return side == Slot.GATHER_EVENTS || looksForErased();
  }

  private boolean readsMemory() {
    return memory != null && (memory.isUsable() || runValues.areVariables());
  }

  private boolean readsAllKeys(boolean largeBatch) {
    return options.scope() == null && (options.snapshot() || largeBatch);
  }

  /** A written plan must also honour the erasures that come after it. */
  private boolean looksForErased() {
    return erased.exists() || runValues.areVariables();
  }

  private void addConstants() {
    History history = target.history();
    constants.put("scd", history == null ? "1" : "2");
    if (history != null && options.datesBatch()) {
      constants.put("as_of", history.asOf());
    }
    if (history != null && history.endsByRewriting()) {
      constants.put("rewrites", "true");
    }
    Sequence sequence = batch.sequence();
    if (sequence != null && options.snapshot()) {
      constants.put(
          "absence", runValues.of("absence", () -> Sql.text(sequence.absence(options.asOf()))));
    }
    EventMemory events = memory;
    if (events != null) {
      constants.put("oldest", runValues.of("oldest", () -> Sql.text(events.oldestOrder())));
    }
  }

  private void addFlag(String name, boolean needed) {
    if (needed) {
      columns.put(name, "BOOLEAN");
      aggregates.put(name, "max(" + name + ")");
    }
  }

  private String sourceRows() {
    Map<String, String> values = new HashMap<>();
    values.put("source_hash", batch.hashOrDelete());
    values.put("loss", batch.loss());
    values.put("deletes", "s.deletes");
    String goesTo = partitions.fullName(batch::valueOrNull);
    values.put("goes_to", batch.hasDeletes() ? "IF(s.deletes, NULL, " + goesTo + ")" : goesTo);
    values.put("erased", "x.hive_merge_digest IS NOT NULL");
    values.put(
        "event_hash",
        batch.hasDeletes() ? "IF(s.deletes, NULL, " + batch.hash() + ")" : batch.hash());
    values.put("event_time", "s.event_time");
    values.put("event_order", "s.event_order");
    return Sql.lines(
        select(batch::value, values),
        "FROM " + batch.from(),
        looksForErased()
            ? "LEFT JOIN "
                + runValues.of("erased_keys", erased::digests)
                + " x\n  ON "
                + key.sameDigest("x.hive_merge_digest", key.digest(batch::value))
            : "");
  }

  private String storedRows(boolean largeBatch) {
    History history = target.history();
    Column validFrom = target.validFrom();
    Map<String, String> values = new HashMap<>();
    values.put("stored_hash", target.storedHash());
    values.put("stored_in", partitions.name(Target::stored));
    if (validFrom != null) {
      values.put("stored_from", asTime(validFrom));
    }
    if (history != null) {
      values.put("stored_to", history.end(asTime(history.validTo)));
    }
    if (options.snapshot()) {
      values.put("covered", isCovered());
    }

    return Sql.lines(
        select(Target::stored, values),
        "FROM " + Sql.name(target.table().name()) + " t",
        readsAllKeys(largeBatch)
            ? ""
            : "LEFT SEMI JOIN "
                + Sql.subquery(keys(), "b")
                + " ON "
                + String.join(" AND ", key.joins(Target::stored, "b")),
        history == null || target.splices() ? "" : "WHERE " + history.notEndedEarlier());
  }

  private String rememberedRows(EventMemory events) {
    Map<String, String> values = new HashMap<>();
    values.put("event_hash", "m.event_hash");
    values.put("event_time", "m.event_time");
    values.put("event_order", "m.event_order");
    values.put("event_batch", "m.batch");
    Function<Column, String> ofKeys = column -> "k." + Batch.stagedName(column);
    String distinct =
        "SELECT DISTINCT " + key.stagedNames() + " FROM " + Sql.subquery(keys(), "repeated");
    return Sql.lines(
        select(ofKeys, values),
        "FROM " + runValues.of("events", events::rows) + " m",
        "JOIN "
            + Sql.subquery(distinct, "k")
            + " ON "
            + key.sameDigest("m.key_digest", key.digest(ofKeys)));
  }

  /**
   * The keys that get a verdict. The scope stands in a WHERE, so that Hive prunes partitions by it.
   */
  private String keys() {
    String ofBatch = "SELECT " + key.select(batch::value) + " FROM " + batch.from();
    return options.snapshot()
        ? Sql.lines(
            ofBatch,
            "UNION ALL",
            "SELECT "
                + key.select(Target::stored)
                + " FROM "
                + Sql.name(target.table().name())
                + " t",
            "WHERE " + isCovered())
        : ofBatch;
  }

  private String isCovered() {
    History history = target.history();
    List<String> conditions = new ArrayList<>();
    if (options.scope() != null) {
      conditions.add(
          hidesScope
              ? "row_hash(" + options.scope() + ") = row_hash(true)"
              : "(" + options.scope() + ")");
    }
    if (history != null) {
      conditions.add(history.endsLater());
    }
    return conditions.isEmpty() ? "true" : String.join(" AND ", conditions);
  }

  private String select(Function<Column, String> keyValue, Map<String, String> values) {
    List<String> selected = new ArrayList<>();
    selected.add(key.select(keyValue));
    columns.forEach(
        (name, type) ->
            selected.add(values.getOrDefault(name, "CAST(NULL AS " + type + ")") + " AS " + name));
    return Sql.select(selected);
  }

  private String asTime(Column column) {
    String value = Target.stored(column);
    return column.type().equals(target.timeType())
        ? value
        : "CAST(" + value + " AS " + target.timeType() + ")";
  }
}
