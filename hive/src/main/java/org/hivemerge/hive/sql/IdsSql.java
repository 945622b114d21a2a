package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.sidetables.ReservedIds;

/** Finds the highest version id, and reserves the next ones. */
public final class IdsSql {
  private final ReservedIds ids;
  private final TargetSql target;

  public IdsSql(ReservedIds ids, TargetSql target) {
    this.ids = ids;
    this.target = target;
  }

  /** The target counts too, because it may hold ids that no merge gave. */
  public String findHighest(WorkTables work) {
    String stored = Sql.word(Tally.STORED_ID) + " AS finding, ";
    List<String> sides = new ArrayList<>();
    sides.add("SELECT " + stored + "0L AS id");
    sides.add(
        "SELECT "
            + stored
            + ColumnNames.stored(Objects.requireNonNull(target.roles().versionId()))
            + " AS id FROM "
            + target.from());
    if (ids.exists()) {
      sides.add(
          "SELECT "
              + Sql.word(Tally.RESERVED_ID)
              + " AS finding, last_id AS id FROM "
              + Sql.name(ids.name()));
    }
    return Sql.lines(
        Summary.add(
            work, "finding", "max(id)", Sql.subquery(String.join("\nUNION ALL\n", sides), "ids")),
        "GROUP BY finding");
  }

  public Map<Slot, String> reserve(Findings findings) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (!ids.exists()) {
      statements.put(Slot.CREATE_IDS, SideTableSql.create(ids.definition()));
    }
    statements.put(
        Slot.RESERVE,
        "INSERT INTO "
            + Sql.name(ids.name())
            + " SELECT "
            + ReservedIds.highestAfter(findings)
            + "L WHERE "
            + Phase.WRITE.call());
    return statements;
  }
}
