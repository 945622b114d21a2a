package org.hivemerge.hive.sql;

import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.findings.MemoryChange;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.sidetables.EventMemory;

/** Reads, writes and prunes the memory of events. */
public final class MemorySql {
  private final EventMemory memory;
  private final TargetSql target;
  private final String name;
  private final boolean isDatedApart;

  public MemorySql(Merge merge, TargetSql target) {
    memory = merge.memory();
    isDatedApart = merge.batch().sequence().dating().isPresent();
    this.target = target;
    name = Sql.name(memory.name());
  }

  /** The table, or in its place one row that matches no key. */
  public String rows() {
    String noValues =
        lacksValuesColumn()
            ? ", " + Sql.nullOf(EventMemory.VALUES.type()) + " AS " + EventMemory.VALUES
            : "";
    if (memory.isUsable()) {
      return lacksValuesColumn() ? "(SELECT *" + noValues + " FROM " + name + ")" : name;
    }
    return "(SELECT 'none' AS key_digest, '' AS event_order, "
        + Sql.nullOf(target.roles().timeType())
        + " AS event_time, 0L AS event_hash, '' AS batch"
        + noValues
        + ")";
  }

  /** The statements that turn format 1 into format 2. Either may have been done before. */
  Map<Slot, String> upgrade() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (memory.isUsable() && memory.holdsValues() && !memory.hasFormatWithValues()) {
      statements.put(
          Slot.UPGRADE_MEMORY, Sql.setProperties(memory.name(), EventMemory.formatWithValues()));
    }
    if (memory.isUsable() && lacksValuesColumn()) {
      statements.put(
          Slot.CREATE_MEMORY,
          "ALTER TABLE " + name + " ADD COLUMNS (" + Sql.definition(EventMemory.VALUES) + ")");
    }
    return statements;
  }

  /** Takes the name by which a later merge can ask for this batch. */
  Map<Slot, String> write(WorkTables work, boolean forgets, String batch) {
    Map<Slot, String> statements = upgrade();
    if (!memory.isUsable()) {
      statements.put(Slot.CREATE_MEMORY, SideTableSql.create(memory.definition()));
    }
    String changes =
        Sql.lines(
            "SELECT edit, " + target.key().digest(ColumnNames::staged) + " AS key_digest,",
            "  event_order, next_from, version_hash" + (memory.holdsValues() ? ", cells" : ""),
            "FROM " + Sql.name(work.wanted()),
            "WHERE edit IN ("
                + Sql.word(MemoryChange.REMEMBER)
                + ", "
                + Sql.word(MemoryChange.FORGET)
                + ")");
    String values =
        "w.key_digest, w.event_order, w.next_from, w.version_hash, "
            + Sql.text(batch)
            + (memory.holdsValues() ? ", w.cells" : "");
    boolean repeatsOrders = memory.holdsValues() || target.roles().mode().splices();
    statements.put(
        Slot.REMEMBER,
        forgets
            ? Sql.lines(
                "MERGE INTO " + name + " m",
                "USING " + Sql.subquery(changes, "w"),
                "ON " + target.key().sameDigest("m.key_digest", "w.key_digest"),
                "  AND " + target.key().sameDigest("m.event_order", "w.event_order"),
                repeatsOrders ? "  AND w.edit = " + Sql.word(MemoryChange.FORGET) : "",
                "WHEN MATCHED AND w.edit = " + Sql.word(MemoryChange.FORGET) + " THEN DELETE",
                "WHEN NOT MATCHED AND w.edit = "
                    + Sql.word(MemoryChange.REMEMBER)
                    + " AND "
                    + Phase.WRITE.call(),
                "  THEN INSERT VALUES (" + values + ")")
            : Sql.lines(
                "INSERT INTO " + name,
                "SELECT " + values,
                "FROM " + Sql.subquery(changes, "w"),
                "WHERE " + Phase.WRITE.call()));
    return statements;
  }

  /**
   * The bound is recorded first, so that no later merge takes an event whose neighbours are gone.
   * The delete follows even an old bound, because the merge that recorded it may have stopped
   * there.
   */
  public Map<Slot, String> prune() {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (memory.lacksItsBound()) {
      statements.put(Slot.BOUND_MEMORY, Sql.setProperties(memory.name(), memory.bound()));
    }
    statements.put(
        Slot.PRUNE_MEMORY,
        "DELETE FROM " + name + " WHERE " + isOld() + " AND " + Phase.WRITE.call());
    return statements;
  }

  private String isOld() {
    String byOrder = "event_order < " + Sql.text(memory.oldestOrder());
    if (isDatedApart) {
      // A stored boundary has no place in the log, and may be later than any event that stays.
      return byOrder + " AND event_order <> ''";
    }
    return memory.prunesByTime()
        ? "event_time < " + Sql.literal(memory.oldestTime(), target.roles().history().time())
        : byOrder;
  }

  private boolean lacksValuesColumn() {
    return memory.holdsValues() && !memory.hasValuesColumn();
  }
}
