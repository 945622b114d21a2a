package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;

/**
 * The fetch, as the rule's statement does it on its way. For a tiny batch, starting another job
 * would cost more than reading all of its columns.
 */
final class FoldedSql {
  private FoldedSql() {}

  /** Packing would sort a map's entries, and give an instant in the session's zone. */
  static boolean suits(Pass pass) {
    List<Column> values = FetchSql.widening(pass.target);
    return !pass.options.dryRun()
        && !pass.stored.carried.exist()
        && pass.stored.id == null
        && !pass.carriesStoredValues()
        && !values.isEmpty()
        && values.stream()
            .map(column -> column.type().kind())
            .noneMatch(kind -> kind == Kind.OTHER || kind == Kind.INSTANT);
  }

  static String packed(Pass pass, BatchSql batch) {
    return CellsSql.pack(FetchSql.widening(pass.target), pass.lacking(), batch::value);
  }

  static List<String> unpacked(List<Column> columns) {
    List<String> values = new ArrayList<>();
    columns.forEach(
        column -> values.add(CellsSql.unpack(RuleField.SOURCE_ROW.label(), values.size(), column)));
    return values;
  }
}
