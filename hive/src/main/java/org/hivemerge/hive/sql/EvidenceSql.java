package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.sidetables.EventMemory;

/** Gathers all narrow rows of each key: those of the source, of the target and of the memory. */
final class EvidenceSql {
  private final Merge merge;
  private final TargetSql target;
  private final KeySql key;
  private final BatchSql batch;
  private final BatchKeysSql keys;
  private final FixedPartitionsSql fixed;
  private final RunValues runValues;
  private final FactsSql facts;

  EvidenceSql(
      Merge merge,
      TargetSql target,
      BatchSql batch,
      BatchKeysSql keys,
      FixedPartitionsSql fixed,
      FactsSql facts,
      RunValues runValues) {
    this.merge = merge;
    this.target = target;
    this.key = target.key();
    this.batch = batch;
    this.keys = keys;
    this.fixed = fixed;
    this.runValues = runValues;
    this.facts = facts;
  }

  FactsSql facts() {
    return facts;
  }

  /**
   * The sides that need a statement of their own. Hive spends a Tez counter on each operator, and a
   * stock server fails a job with more than 120, which one statement with all these joins would be.
   */
  Map<Slot, String> gather(boolean shufflesAll, WorkTables work) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    sides(shufflesAll)
        .forEach(
            (side, rows) -> {
              if (isGathered(side, shufflesAll)) {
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
   * @param shufflesAll true if it would cost more to pick the batch's keys from the target
   * @param gathered the sides that are in work tables by now
   */
  String byKey(boolean shufflesAll, Set<Slot> gathered, WorkTables work) {
    Map<Slot, String> sides = sides(shufflesAll);
    for (Slot side : gathered) {
      sides.replace(
          side,
          "SELECT "
              + Sql.list(facts.columnsOfGathered(side))
              + " FROM "
              + Sql.name(work.gathered(side)));
    }

    String clustered =
        Sql.lines(
            "SELECT * FROM " + Sql.subquery(String.join("\nUNION ALL\n", sides.values()), "sides"),
            "CLUSTER BY " + key.stagedNames());
    List<String> selected = new ArrayList<>();
    selected.add(key.stagedNames());
    selected.addAll(facts.aggregates());
    return Sql.lines(
        Sql.select(selected),
        "FROM " + Sql.subquery(clustered, "clustered"),
        "GROUP BY " + key.stagedNames());
  }

  private Map<Slot, String> sides(boolean shufflesAll) {
    Map<Slot, String> sides = new EnumMap<>(Slot.class);
    sides.put(Slot.GATHER_SOURCE, sourceRows());
    sides.put(Slot.GATHER_STORED, storedRows(shufflesAll));
    if (readsMemory()) {
      sides.put(Slot.GATHER_EVENTS, rememberedRows());
    }
    return sides;
  }

  private boolean isGathered(Slot side, boolean shufflesAll) {
    if (side == Slot.GATHER_STORED) {
      return merge.options().has(Option.SCOPE) || (readsMemory() && !keys.readsAll(shufflesAll));
    }
    return side == Slot.GATHER_EVENTS || facts.looksForErased();
  }

  private boolean readsMemory() {
    return merge.mode().hasSequence() && (merge.memory().isUsable() || runValues.areVariables());
  }

  private String sourceRows() {
    Map<String, String> values = new HashMap<>();
    values.put("source_hash", fixed.guarded(batch.hashOrDelete()));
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
        select(Slot.GATHER_SOURCE, batch::value, values),
        "FROM " + batch.from(),
        facts.looksForErased()
            ? "LEFT JOIN "
                + runValues.of("erased_keys", this::erasedDigests)
                + " x\n  ON "
                + key.sameDigest("x.hive_merge_digest", key.digest(batch::value))
            : "");
  }

  /** Each digest once, under a name that clashes with no column of a user's. */
  private String erasedDigests() {
    return merge.erased().hasLists()
        ? "(SELECT DISTINCT digest AS hive_merge_digest FROM "
            + ErasedSql.from(merge.erased(), "erased")
            + ")"
        : "(SELECT 'none' AS hive_merge_digest)";
  }

  private String storedRows(boolean shufflesAll) {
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
    List<String> conditions = new ArrayList<>(target.versions().bearsOnBatch());
    conditions.addAll(fixed.conditions());
    return Sql.lines(
        select(Slot.GATHER_STORED, ColumnNames::stored, values),
        "FROM " + target.from(),
        keys.readsAll(shufflesAll)
            ? ""
            : "LEFT SEMI JOIN " + Sql.subquery(keys.keys(), "b") + " ON " + key.joinsStored("b"),
        Sql.where(conditions));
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
        select(Slot.GATHER_EVENTS, ofKeys, values),
        "FROM " + runValues.of("events", new MemorySql(merge, target)::rows) + " m",
        "JOIN "
            + Sql.subquery(distinct, "k")
            + " ON "
            + key.sameDigest("m.key_digest", key.digest(ofKeys)));
  }

  private String select(Slot side, Function<Column, String> keyValue, Map<String, String> values) {
    List<String> selected = new ArrayList<>();
    selected.add(key.select(keyValue));
    selected.addAll(facts.columns(side, values));
    return Sql.select(selected);
  }

  private ColumnType timeType() {
    return merge.target().timeType();
  }
}
