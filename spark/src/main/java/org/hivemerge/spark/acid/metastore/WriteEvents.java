package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FireEventRequest;
import org.apache.hadoop.hive.metastore.api.FireEventRequestData;
import org.apache.hadoop.hive.metastore.api.InsertEventRequestData;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.hadoop.hive.metastore.api.WriteNotificationLogRequest;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Tells the metastore's listeners of a write's files. Hive's replication copies only those that it
 * is told of.
 */
public final class WriteEvents {
  private final Metastore metastore;
  private final TableName table;
  private final long transaction;
  private final long writeId;
  private volatile boolean takesWriteEvents = true;

  WriteEvents(Metastore metastore, TableName table, long transaction, long writeId) {
    this.metastore = metastore;
    this.table = table;
    this.transaction = transaction;
    this.writeId = writeId;
  }

  /** Comes before the commit. Takes a partition's new files with their checksums. */
  public void send(String partition, Map<Path, String> files) {
    InsertEventRequestData added = new InsertEventRequestData(new ArrayList<>());
    files.forEach(
        (file, checksum) -> {
          added.addToFilesAdded(file.toString());
          added.addToFilesAddedChecksum(checksum);
          added.addToSubDirectoryList(file.getParent().getName());
        });
    added.setReplace(
        files.keySet().stream().anyMatch(file -> file.getParent().getName().startsWith("base_")));
    List<String> values =
        partition.equals(PartitionName.WHOLE_TABLE) ? null : PartitionName.values(partition);
    metastore.connections.tell(
        "note the new files of " + table, client -> send(client, values, added));
  }

  private void send(Client client, @Nullable List<String> partition, InsertEventRequestData added)
      throws TException {
    if (takesWriteEvents) {
      WriteNotificationLogRequest write =
          new WriteNotificationLogRequest(
              transaction, writeId, table.database(), table.table(), added);
      write.setPartitionVals(partition);
      try {
        client.add_write_notification_log(write);
        return;
      } catch (TApplicationException e) {
        // Apache's Hive 3 lacks the call, but vendors' builds of the same number have it.
        if (e.getType() != TApplicationException.UNKNOWN_METHOD) {
          throw e;
        }
        takesWriteEvents = false;
      }
    }
    FireEventRequest insert = new FireEventRequest(true, FireEventRequestData.insertData(added));
    insert.setCatName(metastore.catalog);
    insert.setDbName(table.database());
    insert.setTableName(table.table());
    insert.setPartitionVals(partition);
    client.fire_listener_event(insert);
  }
}
