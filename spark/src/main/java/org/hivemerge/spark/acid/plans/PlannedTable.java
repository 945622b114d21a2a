package org.hivemerge.spark.acid.plans;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.store.Frames;

/** A transactional table in one of Spark's plans. */
public interface PlannedTable {
  TableName tableName();

  Metastore metastore();

  /** Those of the plan and of its subqueries. */
  static List<PlannedTable> in(LogicalPlan plan) {
    List<PlannedTable> found = new ArrayList<>();
    for (LogicalPlan node : Frames.nodesOf(plan)) {
      if (node instanceof DataSourceV2Relation) {
        Table table = ((DataSourceV2Relation) node).table();
        if (table instanceof RowLevelOperationTable) {
          table = ((RowLevelOperationTable) table).table();
        }
        if (table instanceof PlannedTable) {
          found.add((PlannedTable) table);
        }
      }
    }
    return found;
  }

  /** The names of those that lie in this metastore. */
  static Set<TableName> namesIn(LogicalPlan plan, Metastore metastore) {
    return in(plan).stream()
        .filter(table -> table.metastore().sharesTransactionsWith(metastore))
        .map(PlannedTable::tableName)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
