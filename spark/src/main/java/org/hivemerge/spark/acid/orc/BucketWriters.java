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

/** Opens the files of one write, and holds what is the same for all of them. */
public final class BucketWriters {
  final long writeId;
  final TypeDescription row;
  final boolean holdEvents;
  final boolean hasExactTimes;

  private final Properties properties = new Properties();

  private final Configuration conf;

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

  public BucketWriter open(Path file) throws IOException {
    return open(file, 0);
  }

  /**
   * ORC's hash dictionaries are not asked for. Each distinct text would take 1 KB, which ORC does
   * not count towards the size of a stripe.
   *
   * @param firstRow the number of the first inserted row
   */
  public BucketWriter open(Path file, long firstRow) throws IOException {
    OrcFile.WriterOptions options =
        OrcFile.writerOptions(properties, conf).useUTCTimestamp(true).setProlepticGregorian(true);
    return new BucketWriter(this, file, options, firstRow);
  }

  /** Copies the stripes as they are. Takes the files in the order of their rows' ids. */
  public void joinInserts(List<Path> parts, Path joined) throws IOException {
    try (BucketWriter writer = open(joined)) {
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
    try (BucketWriter writer = open(joined)) {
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
}
