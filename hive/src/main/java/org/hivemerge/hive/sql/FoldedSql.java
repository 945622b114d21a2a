package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;

/**
 * The fetch, as the verdicts' statement does it on its way. For a tiny batch, starting another job
 * would cost more than reading all of its columns.
 */
final class FoldedSql {
  private final Merge merge;

  private final BatchSql batch;
  private final boolean fetches;

  /** Takes whether the source is tiny, and the statement reads it from its own table. */
  FoldedSql(Merge merge, BatchSql batch, boolean isTiny) {
    this.merge = merge;
    this.batch = batch;
    fetches =
        isTiny
            && !merge.options().dryRun()
            && !JudgeSql.hasIdsAndValues(merge)
            && !merge.batch().carriesStoredValues()
            && arePackedExactly(FetchSql.widening(merge.target()));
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
