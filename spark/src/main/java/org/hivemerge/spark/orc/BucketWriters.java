package org.hivemerge.spark.orc;

import java.io.IOException;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.types.ExactTime;
import org.hivemerge.spark.types.HiveTypes;

/** Opens the files of one write, and holds what is the same for all of them. */
public final class BucketWriters {
  final long writeId;
  final TypeDescription row;
  final boolean holdEvents;
  final boolean hasExactTimes;

  private final Properties properties = new Properties();
  private final Configuration ofDeletes;
  private final Configuration ofInserts;

  /**
   * @param hasExactTimes true if the rows hold each TIMESTAMP as an {@link ExactTime}
   */
  public BucketWriters(HiveTable table, long writeId, Configuration conf, boolean hasExactTimes) {
    this.writeId = writeId;
    this.hasExactTimes = hasExactTimes;
    row = HiveTypes.orcRowOf(table.dataColumns());
    holdEvents = !table.isInsertOnly();
    // Spark 4's default is ZSTD, which Hive 3 cannot read.
    properties.setProperty("orc.compress", "ZLIB");
    table.properties().forEach(properties::setProperty);
    ofDeletes = conf;
    ofInserts = Dictionaries.forInserts(row, table.isBucketed() ? table.buckets() : 1, conf);
  }

  public BucketWriter forInserts(Path file) throws IOException {
    return new BucketWriter(this, file, optionsWith(ofInserts));
  }

  public BucketWriter forDeletes(Path file) throws IOException {
    return new BucketWriter(this, file, optionsWith(ofDeletes));
  }

  private OrcFile.WriterOptions optionsWith(Configuration conf) {
    return OrcFile.writerOptions(properties, conf)
        .useUTCTimestamp(true)
        .setProlepticGregorian(true);
  }
}
