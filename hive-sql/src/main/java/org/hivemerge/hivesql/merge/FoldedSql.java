package org.hivemerge.hivesql.merge;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.hivesql.script.Slot;
import org.hivemerge.hivesql.tables.BatchSql;
import org.hivemerge.hivesql.tables.CellsSql;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.Sql;

/**
 * The work of later jobs that the verdicts' statement does on its way. For a tiny table, starting
 * such a job would cost more than reading all of its columns.
 */
final class FoldedSql {
  private final Merge merge;
  private final TargetSql target;
  private final BatchSql batch;
  private final boolean fetches;
  private final boolean checksHashes;

  /** Takes the sides that are tiny, and that the statement reads from their own tables. */
  FoldedSql(Merge merge, TargetSql target, BatchSql batch, Set<Slot> tinySides) {
    this.merge = merge;
    this.target = target;
    this.batch = batch;
    fetches =
        tinySides.contains(Slot.GATHER_SOURCE)
            && !merge.options().dryRun()
            && !JudgeSql.hasIdsAndValues(merge)
            && !merge.batch().carriesStoredValues()
            && arePackedExactly(FetchSql.widening(merge.target()));
    checksHashes = tinySides.contains(Slot.GATHER_STORED) && merge.reliesOnStoredHashes();
  }

  /** Tells whether the verdicts give each added row its values, in {@code source_row}. */
  boolean fetches() {
    return fetches;
  }

  /** The end of a side's select list. */
  List<String> columns(Slot side) {
    List<String> columns = new ArrayList<>();
    if (fetches) {
      columns.add(
          (side == Slot.GATHER_SOURCE ? packed() : Sql.nullOf("BINARY")) + " AS source_row");
    }
    if (checksHashes) {
      String agrees = target.storedHash() + " = " + target.computedHash();
      columns.add(
          (side == Slot.GATHER_STORED ? agrees : Sql.nullOf("BOOLEAN")) + " AS hash_agrees");
    }
    return columns;
  }

  /** What merge_verdict gets of those columns, by name. */
  Map<String, String> aggregates() {
    Map<String, String> aggregates = new LinkedHashMap<>();
    if (fetches) {
      String order = merge.batch().isOrdered() ? "event_order" : "''";
      aggregates.put(
          "wide_rows",
          "collect_list(IF(source_row IS NULL, NULL, struct(" + order + ", source_row)))");
    }
    if (checksHashes) {
      aggregates.put("hashes_agree", "min(hash_agrees)");
    }
    return aggregates;
  }

  /** The edits' columns after their key. */
  List<Column> values() {
    return fetches ? FetchSql.widening(merge.target()) : Collections.emptyList();
  }

  /** The select list that fills those. */
  List<String> unpacked() {
    List<String> values = new ArrayList<>();
    values().forEach(column -> values.add(CellsSql.unpack("source_row", values.size(), column)));
    return values;
  }

  private String packed() {
    return CellsSql.pack(values(), merge.batch().lacking(), batch::value);
  }

  /** Packing would sort a map's entries, and give an instant in the session's zone. */
  private static boolean arePackedExactly(List<Column> values) {
    return !values.isEmpty()
        && values.stream()
            .map(column -> column.type().kind())
            .noneMatch(kind -> kind == Kind.OTHER || kind == Kind.INSTANT);
  }
}
