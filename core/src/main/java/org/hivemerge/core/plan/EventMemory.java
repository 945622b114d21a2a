package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The table {@code <target>__events}: all events for type 2, and each key's latest for type 1. */
public final class EventMemory {
  /** The findings of the events that the memory gains and loses. */
  public static final String REMEMBER = "remember";

  public static final String FORGET = "forget";

  private static final String SEQUENCE = "hive_merge.sequence";
  public static final String TARGET_CREATED = "hive_merge.target_created";
  private static final String OLDEST_EVENT = "hive_merge.oldest_event";

  private final SideTable side;
  private final Target target;
  private final Sequence sequence;
  private final boolean usable;

  /** The option, if it reaches further than any earlier merge's. */
  private final @Nullable String newOldestEvent;

  EventMemory(Catalog catalog, Target target, Sequence sequence, @Nullable String oldestEvent) {
    this.target = target;
    this.sequence = sequence;
    side = new SideTable(catalog, nameFor(target.table().name()));
    TableSchema memory = side.table();
    long created = target.table().createdAt();
    // The metastore counts whole seconds, so a tie needs the property.
    usable =
        memory != null
            && (memory.createdAt() > created
                || side.property(TARGET_CREATED).equals(Long.toString(created)));
    side.requireUsableName();
    if (usable) {
      String advice = "Keep the option as it was, or drop that table to forget all past events.";
      side.requireProperty(SideTable.KEY, target.key().signature(), Option.KEY, advice);
      side.requireProperty(SEQUENCE, sequence.signature(), Option.SEQUENCE, advice);
    }
    newOldestEvent =
        oldestEvent != null
                && sequence.bound(oldestEvent).compareTo(orderOf(recordedOldestEvent())) > 0
            ? oldestEvent
            : null;
  }

  public static TableName nameFor(TableName target) {
    return target.withSuffix("__events");
  }

  TableName name() {
    return side.name();
  }

  /** False if there is none yet, or it is that of an earlier table of the target's name. */
  boolean isUsable() {
    return usable;
  }

  /** Tells whether there is a memory, but of an earlier table of the target's name. */
  boolean isStale() {
    return !usable && side.table() != null;
  }

  /** Tells whether the option reaches further than what the memory's properties say. */
  boolean lacksItsBound() {
    return usable && newOldestEvent != null;
  }

  /** The table, or in its place one row that matches no key. */
  String rows() {
    return usable
        ? Sql.name(name())
        : "(SELECT 'none' AS key_digest, '' AS event_order, CAST(NULL AS "
            + target.timeType()
            + ") AS event_time, 0L AS event_hash, '' AS batch)";
  }

  /** The value before which events are refused. What was dropped once stays out of bounds. */
  String oldestEvent() {
    return newOldestEvent == null ? recordedOldestEvent() : newOldestEvent;
  }

  String oldestOrder() {
    return orderOf(oldestEvent());
  }

  /** Takes the batch's name, and a condition that is true and becomes part of the write. */
  Map<Slot, String> write(WorkTables work, boolean forgets, String batch, String claim) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (!usable) {
      statements.put(Slot.CREATE_MEMORY, create());
    }
    String changes =
        Sql.lines(
            "SELECT edit, " + target.key().digest(Batch::stagedName) + " AS key_digest,",
            "  event_order, next_from, version_hash",
            "FROM " + Sql.name(work.wanted()),
            "WHERE edit IN (" + Sql.text(REMEMBER) + ", " + Sql.text(FORGET) + ")");
    String values = "w.key_digest, w.event_order, w.next_from, w.version_hash, " + Sql.text(batch);
    statements.put(
        Slot.REMEMBER,
        forgets
            ? Sql.lines(
                "MERGE INTO " + Sql.name(name()) + " m",
                "USING " + Sql.subquery(changes, "w"),
                "ON " + target.key().sameDigest("m.key_digest", "w.key_digest"),
                "  AND " + target.key().sameDigest("m.event_order", "w.event_order"),
                "WHEN MATCHED AND w.edit = " + Sql.text(FORGET) + " THEN DELETE",
                "WHEN NOT MATCHED AND w.edit = " + Sql.text(REMEMBER) + " AND " + claim,
                "  THEN INSERT VALUES (" + values + ")")
            : Sql.lines(
                "INSERT INTO " + Sql.name(name()),
                "SELECT " + values,
                "FROM " + Sql.subquery(changes, "w"),
                "WHERE " + claim));
    return statements;
  }

  /**
   * The bound is recorded first, so that no later merge takes an event whose neighbours are gone.
   * The delete follows even an old bound, because the merge that recorded it may have stopped
   * there.
   */
  Map<Slot, String> prune(String claim) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (lacksItsBound()) {
      statements.put(
          Slot.BOUND_MEMORY,
          "ALTER TABLE "
              + Sql.name(name())
              + " SET TBLPROPERTIES ("
              + Sql.properties(Collections.singletonMap(OLDEST_EVENT, oldestEvent()))
              + ")");
    }
    Column validFrom = target.validFrom();
    String old =
        validFrom == null
            ? "event_order < " + Sql.text(oldestOrder())
            : "event_time < "
                + AsOf.parse(Option.OLDEST_EVENT, oldestEvent()).literalFor(validFrom);
    statements.put(
        Slot.PRUNE_MEMORY, "DELETE FROM " + Sql.name(name()) + " WHERE " + old + " AND " + claim);
    return statements;
  }

  private String recordedOldestEvent() {
    return usable ? side.property(OLDEST_EVENT) : "";
  }

  private String orderOf(String oldestEvent) {
    return oldestEvent.isEmpty() ? "" : sequence.bound(oldestEvent);
  }

  private String create() {
    Map<String, String> properties = new HashMap<>();
    properties.put(SideTable.KEY, target.key().signature());
    properties.put(SEQUENCE, sequence.signature());
    properties.put(TARGET_CREATED, Long.toString(target.table().createdAt()));
    return side.create(
        "key_digest STRING, event_order STRING, event_time "
            + target.timeType()
            + ", event_hash BIGINT, batch STRING",
        "The memory of events, by which merges place late ones",
        properties);
  }
}
