package org.hivemerge.spark.acid.read;

import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.acid.ColumnPairing;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.store.Frames;

/** Carries a scan to the executors. */
final class ReaderFactory implements PartitionReaderFactory {
  private static final long serialVersionUID = 1L;

  private final ReadPlan plan;
  private final Broadcast<SerializableConfiguration> conf;

  ReaderFactory(ReadPlan plan, Broadcast<SerializableConfiguration> conf) {
    this.plan = plan;
    this.conf = conf;
  }

  static Broadcast<SerializableConfiguration> sharedConf(ConnectorOptions settings) {
    Configuration conf = settings.hadoopConf();
    // Hive 3 does not note its calendar in a file. Each Hive takes such files as in its own.
    conf.setIfUnset(
        "orc.proleptic.gregorian.default", String.valueOf(settings.metastore().isHive3()));
    if (!settings.metastore().isHive3()) {
      conf.setIfUnset(ColumnPairing.BY_POSITION, "true");
    }
    return Frames.context().broadcast(new SerializableConfiguration(conf));
  }

  @Override
  public boolean supportColumnarReads(InputPartition split) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition split) {
    return new SplitReader(plan, (Split) split, conf.value().value());
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition split) {
    throw new UnsupportedOperationException("The scan declares that it reads only batches");
  }
}
