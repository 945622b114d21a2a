package org.hivemerge.spark.acid;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.record.CompactionStates;
import org.hivemerge.ledger.files.RecordFolder;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;

/** A target's record as Spark reaches it. */
final class AcidRecordFolder extends RecordFolder {
  private final Metastore metastore;
  private final HiveTable table;

  AcidRecordFolder(ConnectorOptions settings, HiveTable table) {
    super(new Path(table.location()), settings.hadoopConf());
    metastore = settings.metastore();
    this.table = table;
  }

  @Override
  public List<String> partitions() {
    return table.isPartitioned() ? metastore.partitions().names(table) : Collections.emptyList();
  }

  @Override
  protected Collection<Path> partitionFolders() {
    return metastore.partitions().folders(table).values();
  }

  @Override
  protected CompactionStates compactionStates() {
    return metastore.transactions().compactionStates(table.name());
  }

  @Override
  public boolean countsAlterAsWrite() {
    return !metastore.isHive3();
  }

  @Override
  public void setProperties(Map<String, String> properties) {
    metastore.tables().alter(table.name(), Collections.emptyList(), properties);
  }

  @Override
  public String user() {
    return metastore.user();
  }
}
