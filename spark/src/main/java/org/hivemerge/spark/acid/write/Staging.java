package org.hivemerge.spark.acid.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.spark.acid.files.Parallel;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.orc.BucketWriter;
import org.hivemerge.spark.acid.orc.BucketWriters;
import org.hivemerge.spark.store.FileErrors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A hidden folder in the table's own, where tasks write. A file leaves it only once the metastore
 * knows of its partition. Until then the metastore could forget an abort, and the file would count.
 */
final class Staging {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);
  private static final String PREFIX = "_spark_staging_";

  /** The file by which tasks know that the driver has yet to tidy up. */
  private static final String IN_USE = "_in_use";

  final Path folder;

  final Queue<Long> movedSizes = new ConcurrentLinkedQueue<>();
  private final HiveTable table;
  private final BucketWriters writers;
  private final Configuration conf;
  private final Set<Path> madeFolders = ConcurrentHashMap.newKeySet();
  private final Map<Path, Path> heldBack = new ConcurrentHashMap<>();

  Staging(HiveTable table, long transaction, long writeId, Configuration conf) {
    this.folder = new Path(table.location(), PREFIX + transaction);
    this.table = table;
    this.writers = new BucketWriters(table, writeId, conf, false);
    this.conf = conf;
  }

  /** Comes before the first task. */
  void open() {
    try {
      folder.getFileSystem(conf).create(new Path(folder, IN_USE)).close();
    } catch (IOException e) {
      throw FileErrors.writing(folder, e);
    }
  }

  /**
   * A task's last step. Spark does not wait for the tasks of a job that has failed or was
   * cancelled, so one of them can make the folder anew after the driver has deleted it.
   */
  static void deleteIfAbandoned(Path folder, Configuration conf) {
    try {
      FileSystem fs = folder.getFileSystem(conf);
      if (!fs.exists(new Path(folder, IN_USE))) {
        fs.delete(folder, true);
      }
    } catch (IOException e) {
      LOG.warn("Could not tidy up {}: {}", folder, e.toString());
    }
  }

  /** Hive 4 overlooks a folder without any file, and would go on reading the rows before it. */
  void makeEmptyBase(Path base) throws IOException {
    makeFolder(base);
    if (table.isInsertOnly()) {
      writers.withoutValues(new Path(base, BucketFiles.plainFile(0))).close();
    }
  }

  /** A place to fill instead of the partition's folder, until {@link #release}. */
  Path holdBack(Path partition) {
    return heldBack.computeIfAbsent(
        partition, unused -> new Path(folder, UUID.randomUUID().toString()));
  }

  /** Moves each base that was held back into its partition, or else none. */
  void release(String base) {
    Set<Path> moved = ConcurrentHashMap.newKeySet();
    try {
      Parallel.forEach(
          heldBack.entrySet(),
          held -> {
            Path place = new Path(held.getKey(), base);
            try {
              requireFree(place);
              place.getFileSystem(conf).mkdirs(held.getKey());
              rename(new Path(held.getValue(), base), place);
              moved.add(place);
            } catch (IOException e) {
              throw FileErrors.writing(place, e);
            }
          });
    } catch (RuntimeException e) {
      moved.forEach(this::delete);
      throw e;
    }
  }

  /** Makes a base or a delta, unless this write has made it already. */
  private void makeFolder(Path acidFolder) throws IOException {
    if (madeFolders.contains(acidFolder)) {
      return;
    }
    requireFree(acidFolder);
    madeFolders.add(acidFolder);
    FileSystem fs = acidFolder.getFileSystem(conf);
    if (!fs.mkdirs(acidFolder)) {
      throw new IOException("The file system did not make " + acidFolder);
    }
    if (!table.isInsertOnly()) {
      try (OutputStream mark = fs.create(new Path(acidFolder, "_orc_acid_version"))) {
        mark.write(BucketWriter.ACID_VERSION.getBytes(UTF_8));
      }
    }
  }

  void move(StagedFile file, Path partition) throws IOException {
    Path place = new Path(partition, file.place);
    makeFolder(place.getParent());
    rename(file.pathIn(folder), place);
    movedSizes.add(place.getFileSystem(conf).getFileStatus(place).getLen());
  }

  /** Whatever stays behind is invisible, so a failure here fails no statement. */
  void tidyUp(boolean hasAborted) {
    List<Path> leftovers = new ArrayList<>();
    // First, because a task may add a file while the folder is being deleted.
    leftovers.add(new Path(folder, IN_USE));
    leftovers.add(folder);
    if (hasAborted) {
      leftovers.addAll(madeFolders);
    }
    leftovers.forEach(this::delete);
  }

  /** Deletes the staging folders of killed jobs. */
  void sweep(CommittedIds transactions) {
    try {
      for (FileStatus entry : folder.getFileSystem(conf).listStatus(folder.getParent())) {
        String name = entry.getPath().getName();
        if (name.matches(PREFIX + "\\d{1,18}")) {
          long owner = Long.parseLong(name.substring(PREFIX.length()));
          if (transactions.isCommitted(owner) || transactions.isAborted(owner)) {
            delete(entry.getPath());
          }
        }
      }
    } catch (IOException e) {
      LOG.warn(
          "Could not look for old staging folders in {}: {}", folder.getParent(), e.toString());
    }
  }

  private void delete(Path leftover) {
    try {
      leftover.getFileSystem(conf).delete(leftover, true);
    } catch (IOException e) {
      LOG.warn("Could not delete {}: {}", leftover, e.toString());
    }
  }

  private void requireFree(Path acidFolder) throws IOException {
    if (acidFolder.getFileSystem(conf).exists(acidFolder)) {
      throw new IOException(acidFolder + " exists already, perhaps from a dropped table");
    }
  }

  private void rename(Path staged, Path place) throws IOException {
    if (!place.getFileSystem(conf).rename(staged, place)) {
      throw new IOException("The file system did not move " + staged + " to " + place);
    }
  }
}
