package org.hivemerge.hive.sql;

import java.util.Optional;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.sidetables.OldEvents;

/** Reads, writes and prunes the memory of events. */
final class MemorySql {
  private final Pass pass;
  private final EventTable memory;
  private final KeySql key;
  private final String name;

  MemorySql(Pass pass, TargetSql target) {
    this.pass = pass;
    memory = pass.events().get();
    key = target.key;
    name = Sql.name(memory.name());
  }

  /** The table, or in its place one row that matches no key. */
  String rows() {
    boolean lacksValues = memory.holdsValues() && !memory.hasValuesColumn();
    String noValues =
        lacksValues ? ", " + Sql.nullOf(EventTable.VALUES.type()) + " AS " + EventTable.VALUES : "";
    if (memory.isUsable()) {
      return lacksValues ? "(SELECT *" + noValues + " FROM " + name + ")" : name;
    }
    return "(SELECT 'none' AS key_digest, '' AS event_order, "
        + Sql.nullOf(pass.target.timeType())
        + " AS event_time, 0L AS event_hash, '' AS batch"
        + noValues
        + ")";
  }

  /**
   * @param batch the name by which a later merge can ask for this batch
   * @param truncations the query of any further edits
   */
  String write(WorkTables work, Findings findings, String batch, Optional<String> truncations) {
    String remembers = "w.edit = " + Sql.word(EditKind.REMEMBER) + " AND " + PhaseCalls.CLAIM;
    String forgets = "w.edit = " + Sql.word(EditKind.FORGET);
    String values =
        "w.key_digest, w.event_order, w.event_time, w.version_hash, "
            + Sql.text(batch)
            + (memory.holdsValues() ? ", w.cells" : "");

    String changes =
        Sql.lines(
            "SELECT edit, key_digest, event_order, event_time, version_hash, cells",
            "FROM " + Sql.name(work.wanted()),
            "WHERE edit IN ("
                + Sql.word(EditKind.REMEMBER)
                + ", "
                + Sql.word(EditKind.FORGET)
                + ")",
            truncations.map(query -> "UNION ALL\n" + query).orElse(""));
    if (findings.keys(EditKind.FORGET) == 0) {
      return Sql.lines(
          "INSERT INTO " + name,
          "SELECT " + values,
          "FROM "
              + (truncations.isPresent()
                  ? Sql.subquery(changes, "w")
                  : Sql.name(work.wanted()) + " w"),
          "WHERE " + remembers);
    }
    boolean repeatsOrders = memory.holdsValues() || pass.target.mode().keepsHistory();
    return Sql.lines(
        "MERGE INTO " + name + " m",
        "USING " + Sql.subquery(changes, "w"),
        "ON " + key.sameDigest("m.key_digest", "w.key_digest"),
        "  AND " + key.sameDigest("m.event_order", "w.event_order"),
        repeatsOrders ? "  AND " + forgets : "",
        // The order of a stored boundary is empty, so only its time tells it from the key's others.
        "WHEN MATCHED AND "
            + forgets
            + (pass.batch().isPresent()
                ? ""
                : " AND (m.event_order <> '' OR m.event_time = w.event_time)")
            + " THEN DELETE",
        "WHEN NOT MATCHED AND " + remembers,
        "  THEN INSERT VALUES (" + values + ")");
  }

  String prune() {
    OldEvents old = pass.oldEvents().get();
    String isOld =
        old.oldestTime == null
            ? "event_order < " + Sql.text(old.oldestOrder) + " AND event_order <> ''"
            : "event_time < " + Sql.literal(old.oldestTime);
    return "DELETE FROM " + name + " WHERE " + isOld + " AND " + PhaseCalls.CLAIM;
  }
}
