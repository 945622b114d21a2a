package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ReservedIds;

/** Finds the highest version id, and reserves the next ones. */
final class IdsSql {
  private IdsSql() {}

  /** The target counts too, because it may hold ids that no merge gave. */
  static String findHighest(TargetSql target, ReservedIds ids, WorkTables work) {
    String stored = Sql.word(Count.STORED_ID) + " AS finding, ";
    List<String> sides = new ArrayList<>();
    sides.add("SELECT " + stored + "0L AS id");
    sides.add(
        "SELECT "
            + stored
            + ColumnNames.stored(Objects.requireNonNull(target.roles.versionId()))
            + " AS id FROM "
            + target.from());
    if (ids.exists()) {
      sides.add(
          "SELECT "
              + Sql.word(Count.RESERVED_ID)
              + " AS finding, last_id AS id FROM "
              + Sql.name(ids.name()));
    }
    return Sql.lines(
        Summary.add(
            work, "finding", "max(id)", "NULL, NULL", Sql.subquery(Sql.unionAll(sides), "ids")),
        "GROUP BY finding");
  }

  static String reserve(TableName ids, long highest) {
    return "INSERT INTO " + Sql.name(ids) + " SELECT " + highest + "L WHERE " + PhaseCalls.CLAIM;
  }
}
