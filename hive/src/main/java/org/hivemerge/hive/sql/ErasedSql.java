package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;

/** Reads a target's erased keys, and brings those from before a rename under its new name. */
public final class ErasedSql {

  private ErasedSql() {}

  /** What follows FROM, for a target that has a list. */
  public static String from(ErasedKeys erased, String alias) {
    List<TableName> lists = erased.lists();
    return lists.size() == 1 ? Sql.name(lists.get(0)) + " " + alias : once(lists, alias);
  }

  /** A copy, because a new table of the former name must keep the keys out too. */
  public static PhasePlan inherit(
      ErasedKeys erased, KeySql key, boolean isDryRun, HiveSettings settings) {
    TableName former = erased.former().orElse(null);
    if (former == null || isDryRun) {
      return PhasePlan.idle("No erased keys to take over");
    }
    return new PhasePlan(
            "Copying the erased keys from " + former + " to " + erased.name(),
            add(
                erased,
                key,
                once(Collections.singletonList(former), "e"),
                "e.digest",
                "e.erased_at",
                ""),
            settings.forRewrites())
        .writing(Slot.SUPPRESS, erased.name(), false);
  }

  /**
   * Adds the digests that the list lacks. It is no INSERT, because Hive 3 keeps no trace of one
   * that also reads its own table.
   *
   * @param condition ends in AND, or is empty
   */
  public static Map<Slot, String> add(
      ErasedKeys erased, KeySql key, String rows, String digest, String time, String condition) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    if (!erased.exists()) {
      statements.put(Slot.CREATE_ERASED, SideTableSql.create(erased.definition(key.key())));
    }
    statements.put(
        Slot.SUPPRESS,
        Sql.lines(
            "MERGE INTO " + Sql.name(erased.name()) + " x",
            "USING " + rows,
            "ON " + key.sameDigest("x.digest", digest),
            "WHEN NOT MATCHED AND " + condition + Phase.WRITE.call(),
            "  THEN INSERT VALUES (" + digest + ", " + time + ")"));
    return statements;
  }

  private static String once(List<TableName> lists, String alias) {
    String all =
        String.join(
            "\nUNION ALL\n",
            Sql.each(lists, list -> "SELECT digest, erased_at FROM " + Sql.name(list)));
    return Sql.subquery(
        Sql.lines(
            "SELECT digest, min(erased_at) AS erased_at",
            "FROM " + Sql.subquery(all, "lists"),
            "GROUP BY digest"),
        alias);
  }
}
