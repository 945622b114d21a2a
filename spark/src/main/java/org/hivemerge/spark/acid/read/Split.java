package org.hivemerge.spark.acid.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.internal.SQLConf;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.spark.acid.files.DataFile;
import org.hivemerge.spark.acid.files.PartitionFiles;

/** What one task reads: a part of a large file, or several small files. */
final class Split implements InputPartition {
  private static final long serialVersionUID = 1L;

  final CommittedIds writes;

  /** Those of the version since which changes are read. */
  final CommittedIds earlierWrites;

  final Rows rows;
  final ArrayList<Slice> slices = new ArrayList<>();

  Split(CommittedIds writes, CommittedIds earlierWrites, Rows rows) {
    this.writes = writes;
    this.earlierWrites = earlierWrites;
    this.rows = rows;
  }

  /** Which rows of its slices are read. */
  enum Rows implements Labelled {
    ALL,
    ADDED,
    DELETED
  }

  /** What decides how much a task reads. */
  static final class Sizes {
    final long mostBytes;
    final long openCost;
    final int cores = SparkSession.active().sparkContext().defaultParallelism();

    Sizes(long mostBytes, long openCost) {
      this.mostBytes = mostBytes;
      this.openCost = openCost;
    }

    static Sizes ofSession() {
      return new Sizes(
          SQLConf.get().filesMaxPartitionBytes(), SQLConf.get().filesOpenCostInBytes());
    }
  }

  /** The stripes that start in a range of a file, and the files that may delete their rows. */
  static final class Slice implements Serializable {
    private static final long serialVersionUID = 1L;

    final String partition;
    final DataFile file;
    final long start;
    final long length;
    final ArrayList<DataFile> deletes;

    Slice(PartitionFiles files, DataFile file, long start, long length) {
      this.partition = files.partition;
      this.file = file;
      this.start = start;
      this.length = length;
      this.deletes =
          files.deletes.stream()
              .filter(deletes -> deletes.mayDeleteFrom(file))
              .collect(Collectors.toCollection(ArrayList::new));
    }
  }

  /** Sizes them by the rule of Spark's own file sources: full, but enough for each core. */
  static List<Split> plan(
      List<PartitionFiles> listing,
      CommittedIds writes,
      CommittedIds earlierWrites,
      Rows rows,
      Sizes sizes) {
    long openCost = sizes.openCost;
    long total =
        listing.stream().mapToLong(files -> files.bytes() + openCost * files.rows.size()).sum();
    long size = Math.max(1, Math.min(sizes.mostBytes, Math.max(openCost, total / sizes.cores)));
    List<Slice> slices = new ArrayList<>();
    for (PartitionFiles files : listing) {
      for (DataFile file : files.rows) {
        for (long start = 0; start < file.length; start += size) {
          slices.add(new Slice(files, file, start, Math.min(size, file.length - start)));
        }
      }
    }
    slices.sort(Comparator.comparingLong((Slice slice) -> slice.length).reversed());

    List<Split> splits = new ArrayList<>();
    long filled = size;
    for (Slice slice : slices) {
      if (filled + slice.length > size) {
        splits.add(new Split(writes, earlierWrites, rows));
        filled = 0;
      }
      splits.get(splits.size() - 1).slices.add(slice);
      filled += slice.length + openCost;
    }
    return splits;
  }
}
