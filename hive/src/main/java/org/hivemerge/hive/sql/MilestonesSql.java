package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.Milestones;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.sidetables.EventTable;

/** The queries on the {@link Milestones}: a stack's extracts, or a sequence's truncations. */
final class MilestonesSql {
  private MilestonesSql() {}

  /** Takes the memory's rows, unless it holds no truncation. */
  static String list(MergeOptions options, BatchSql batch, Optional<String> memory) {
    if (options.isStack()) {
      return Sql.lines(
          "SELECT DISTINCT concat(s.event_order, ' ', "
              + Sql.textOrEmpty("s.event_time")
              + ") AS entry",
          "FROM " + batch.from(),
          "WHERE s.event_order IS NOT NULL AND s.loss IS NULL");
    }
    List<String> lists = new ArrayList<>();
    if (options.has(Option.TRUNCATE_WHEN)) {
      lists.add(
          Sql.lines(
              "SELECT DISTINCT concat(IF(s.loss IS NULL, coalesce(s.event_order, ''), ''), ' ', "
                  + Sql.textOrEmpty("s.event_time")
                  + ") AS entry",
              "FROM " + batch.from(),
              "WHERE s.truncates"));
    }
    memory.ifPresent(
        rows ->
            lists.add(
                Sql.lines(
                    "SELECT concat(m.event_order, ' ', "
                        + Sql.textOrEmpty("m.event_time")
                        + ", "
                        + Sql.text(Milestones.REMEMBERED)
                        + ", m.batch) AS entry",
                    "FROM " + rows + " m",
                    "WHERE m.key_digest = " + Sql.text(EventTable.ALL_KEYS))));
    return Sql.unionAll(lists);
  }

  /** The truncations of these orders, in the columns of the memory's edits. */
  static String asEdits(BatchSql batch, Set<String> orders) {
    return Sql.lines(
        "SELECT "
            + Sql.word(EditKind.REMEMBER)
            + " AS edit, "
            + Sql.text(EventTable.ALL_KEYS)
            + " AS key_digest, s.event_order,",
        "  max(s.event_time) AS event_time, "
            + Sql.nullOf(ColumnType.BIGINT)
            + " AS version_hash, "
            + Sql.nullOf(EventTable.VALUES.type())
            + " AS cells",
        "FROM " + batch.from(),
        "WHERE s.truncates AND s.event_order IN (" + Sql.list(orders, Sql::text) + ")",
        "GROUP BY s.event_order");
  }
}
