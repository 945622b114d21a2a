package org.hivemerge.spark.acid.orc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.values.ExactTime;
import org.jspecify.annotations.Nullable;

/** Opens the files of one write, and holds what is the same for all of them. */
public final class BucketWriters {
  final long writeId;
  final TypeDescription row;
  final boolean holdEvents;
  final boolean hasExactTimes;

  private final Properties properties = new Properties();

  private final Configuration conf;
  private @Nullable Configuration ofInserts;

  /**
   * @param hasExactTimes true if the rows hold each TIMESTAMP as an {@link ExactTime}
   */
  public BucketWriters(HiveTable table, long writeId, Configuration conf, boolean hasExactTimes) {
    this(
        HiveTypes.orcRowOf(table.dataColumns()),
        !table.isInsertOnly(),
        writeId,
        conf,
        hasExactTimes);
    table.properties().forEach(properties::setProperty);
  }

  /** For plain files that belong to no table. Their rows hold exact times. */
  public BucketWriters(List<Column> columns, Configuration conf) {
    this(
        HiveTypes.orcRowOf(columns.stream().map(HiveColumn::of).collect(Collectors.toList())),
        false,
        0,
        conf,
        true);
  }

  private BucketWriters(
      TypeDescription row,
      boolean holdEvents,
      long writeId,
      Configuration conf,
      boolean hasExactTimes) {
    this.row = row;
    this.holdEvents = holdEvents;
    this.writeId = writeId;
    this.hasExactTimes = hasExactTimes;
    this.conf = conf;
    // Spark 4's default is ZSTD, which Hive 3 cannot read.
    properties.setProperty("orc.compress", "ZLIB");
  }

  public BucketWriter forInserts(Path file, long firstRow) throws IOException {
    if (ofInserts == null) {
      ofInserts = Dictionaries.forInserts(row, conf);
    }
    return new BucketWriter(this, file, optionsWith(ofInserts), firstRow);
  }

  /** For deletes, for copied stripes, and for a file that stays empty. */
  public BucketWriter withoutValues(Path file) throws IOException {
    return new BucketWriter(this, file, optionsWith(conf), 0);
  }

  /** Copies the stripes as they are. Takes the files in the order of their rows' ids. */
  public void joinInserts(List<Path> parts, Path joined) throws IOException {
    try (BucketWriter writer = withoutValues(joined)) {
      for (Path part : parts) {
        try (Reader reader =
                OrcFile.createReader(
                    part,
                    OrcFile.readerOptions(conf)
                        .useUTCTimestamp(true)
                        .convertToProlepticGregorian(true));
            FSDataInputStream bytes = part.getFileSystem(conf).open(part)) {
          writer.append(reader, bytes);
        }
      }
    }
  }

  /** Sorts them into one, because two tasks may even have deleted the same row. */
  public void joinDeletes(List<Path> parts, Path joined) throws IOException {
    List<DeleteEvents> opened = new ArrayList<>();
    PriorityQueue<DeleteEvents> next = new PriorityQueue<>(Comparator.comparing(DeleteEvents::id));
    try (BucketWriter writer = withoutValues(joined)) {
      for (Path part : parts) {
        DeleteEvents deletes =
            new DeleteEvents(OrcFile.createReader(part, OrcFile.readerOptions(conf)));
        opened.add(deletes);
        if (deletes.next()) {
          next.add(deletes);
        }
      }
      for (DeleteEvents lowest = next.poll(); lowest != null; lowest = next.poll()) {
        writer.delete(lowest.id());
        if (lowest.next()) {
          next.add(lowest);
        }
      }
    } finally {
      for (DeleteEvents deletes : opened) {
        deletes.close();
      }
    }
  }

  private OrcFile.WriterOptions optionsWith(Configuration conf) {
    return OrcFile.writerOptions(properties, conf)
        .useUTCTimestamp(true)
        .setProlepticGregorian(true);
  }
}
