package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ErasedKeys;

/** Reads a target's erased keys, and brings those from before a rename under its new name. */
final class ErasedSql {
  private ErasedSql() {}

  /** What follows FROM, for a target that has a list. */
  static String from(ErasedKeys erased, String alias) {
    List<TableName> lists = erased.lists();
    return lists.size() == 1 ? Sql.name(lists.get(0)) + " " + alias : once(lists, alias);
  }

  static void inherit(PhasePlan plan, ErasedKeys erased, KeySql key) {
    String former = once(Collections.singletonList(erased.former().get()), "e");
    add(plan, erased, key, former, "e.digest, e.erased_at", "", false);
  }

  /**
   * Adds the digests that the list lacks. It is no INSERT, because Hive 3 keeps no trace of one
   * that also reads its own table.
   *
   * @param values the digest and the time, with a comma between them
   * @param condition ends in AND, or is empty
   */
  static void add(
      PhasePlan plan,
      ErasedKeys erased,
      KeySql key,
      String rows,
      String values,
      String condition,
      boolean changesRows) {
    if (!erased.exists()) {
      plan.add(TargetDdl.create(erased.definition(key.key())));
    }
    plan.write(
        Sql.lines(
            "MERGE INTO " + Sql.name(erased.name()) + " x",
            "USING " + rows,
            "ON " + key.sameDigest("x.digest", values.split(",", 2)[0]),
            "WHEN NOT MATCHED AND " + condition + PhaseCalls.CLAIM,
            "  THEN INSERT VALUES (" + values + ")"),
        Write.Kind.SIDE_TABLE,
        erased.name(),
        changesRows);
  }

  private static String once(List<TableName> lists, String alias) {
    String all =
        Sql.unionAll(Sql.each(lists, list -> "SELECT digest, erased_at FROM " + Sql.name(list)));
    return Sql.subquery(
        Sql.lines(
            "SELECT digest, min(erased_at) AS erased_at",
            "FROM " + Sql.subquery(all, "lists"),
            "GROUP BY digest"),
        alias);
  }
}
