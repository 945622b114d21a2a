package org.hivemerge.spark.acid.metastore;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;

/**
 * Withdraws the statistics of what a write changes, because Hive answers queries from them. Hive 4
 * is also told the write's id, so that a concurrent writer cannot mark them as accurate again.
 */
public final class Statistics {
  private static final List<String> OUTDATED =
      Arrays.asList("COLUMN_STATS_ACCURATE", "numRows", "rawDataSize", "numFiles", "totalSize");

  private final Metastore metastore;

  Statistics(Metastore metastore) {
    this.metastore = metastore;
  }

  public void withdraw(
      HiveTable table, Collection<String> partitions, long writeId, CommittedIds seen) {
    String validWrites = table.name() + ":" + seen.asHiveSpellsThem();
    if (table.isPartitioned()) {
      for (List<String> batch : Partitions.inBatches(partitions)) {
        ofPartitions(table, batch, writeId, validWrites);
      }
    } else {
      metastore.tables().stored(table.name()).ifPresent(now -> ofTable(now, writeId, validWrites));
    }
  }

  private void ofTable(Table table, long writeId, String validWrites) {
    boolean hadAny = removeFrom(table.getParameters());
    Tables tables = metastore.tables();
    AlterTableRequest request =
        tables.alteration(new TableName(table.getDbName(), table.getTableName()), table);
    if (!metastore.isHive3()) {
      table.setWriteId(writeId);
      request.setWriteId(writeId);
      request.setValidWriteIdList(validWrites);
    }
    if (hadAny || !metastore.isHive3()) {
      tables.send("withdraw the statistics of " + table.getTableName(), request);
    }
  }

  private void ofPartitions(HiveTable table, List<String> names, long writeId, String validWrites) {
    TableName name = table.name();
    String purpose = "withdraw the statistics of " + name;
    List<Partition> partitions = metastore.partitions().stored(table, names, true);
    boolean hadAny = false;
    for (Partition partition : partitions) {
      hadAny |= removeFrom(partition.getParameters());
      partition.setWriteId(writeId);
    }
    if (!metastore.isHive3()) {
      AlterPartitionsRequest request =
          new AlterPartitionsRequest(name.database(), name.table(), partitions);
      request.setCatName(metastore.catalog);
      request.setEnvironmentContext(withoutGathering());
      request.setWriteId(writeId);
      request.setValidWriteIdList(validWrites);
      metastore.connections.tell(purpose, client -> client.alter_partitions_req(request));
    } else if (hadAny) {
      metastore.connections.tell(
          purpose,
          client ->
              client.alter_partitions_with_environment_context(
                  metastore.inCatalog(name.database()),
                  name.table(),
                  partitions,
                  withoutGathering()));
    }
  }

  private static boolean removeFrom(Map<String, String> properties) {
    return properties.keySet().removeAll(OUTDATED);
  }

  static EnvironmentContext withoutGathering() {
    return new EnvironmentContext(
        new HashMap<>(Collections.singletonMap("DO_NOT_UPDATE_STATS", "true")));
  }
}
