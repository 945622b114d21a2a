package org.hivemerge.spark.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.acid.CommittedIds;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.orc.BucketWriter;
import org.hivemerge.spark.orc.BucketWriters;
import org.hivemerge.spark.orc.DeleteEvents;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A hidden folder in the table's own, where tasks write. A file leaves it only once the metastore
 * knows of its partition. Until then the metastore could forget an abort, and the file would count.
 */
final class Staging {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);
  private static final String PREFIX = "_spark_staging_";

  final Path folder;

  private final HiveTable table;
  private final BucketWriters writers;
  private final Configuration conf;
  private final Set<Path> madeFolders = ConcurrentHashMap.newKeySet();

  Staging(HiveTable table, long transaction, long writeId, Configuration conf) {
    this.folder = new Path(table.location(), PREFIX + transaction);
    this.table = table;
    this.writers = new BucketWriters(table, writeId, conf, false);
    this.conf = conf;
  }

  /** Hive 4 overlooks a folder without any file, and would go on reading the rows before it. */
  void makeEmptyBase(Path base) throws IOException {
    makeFolder(base);
    if (table.isInsertOnly()) {
      writers.forInserts(new Path(base, BucketFiles.plainFile(0))).close();
    }
  }

  /** Makes a base or a delta, unless this write has made it already. */
  private void makeFolder(Path acidFolder) throws IOException {
    if (!madeFolders.add(acidFolder)) {
      return;
    }
    FileSystem fs = acidFolder.getFileSystem(conf);
    if (fs.exists(acidFolder)) {
      madeFolders.remove(acidFolder);
      throw new IOException(acidFolder + " exists already, perhaps from a dropped table");
    }
    if (!fs.mkdirs(acidFolder)) {
      throw new IOException("The file system did not make " + acidFolder);
    }
    if (!table.isInsertOnly()) {
      try (OutputStream mark = fs.create(new Path(acidFolder, "_orc_acid_version"))) {
        mark.write(BucketWriter.ACID_VERSION.getBytes(UTF_8));
      }
    }
  }

  /** Takes the files that are meant for one place. */
  void move(List<StagedFile> files, Path partition) throws IOException {
    Path place = new Path(partition, files.get(0).place);
    makeFolder(place.getParent());
    Path staged = files.size() == 1 ? pathOf(files.get(0)) : merge(files);
    if (!place.getFileSystem(conf).rename(staged, place)) {
      throw new IOException("The file system did not move " + staged + " to " + place);
    }
  }

  /** Whatever stays behind is invisible, so a failure here fails no statement. */
  void tidyUp(boolean hasAborted) {
    List<Path> leftovers = new ArrayList<>();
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

  /** One file for a bucket's deletes, because two tasks may have deleted the same row. */
  private Path merge(List<StagedFile> files) throws IOException {
    if (!files.get(0).holdsDeletes) {
      throw new IllegalStateException("Spark split the rows of " + files.get(0).place);
    }
    Path merged = pathOf(files.get(0)).suffix("-merged");
    List<DeleteEvents> opened = new ArrayList<>();
    PriorityQueue<DeleteEvents> next = new PriorityQueue<>(Comparator.comparing(DeleteEvents::id));
    try (BucketWriter writer = writers.forDeletes(merged)) {
      for (StagedFile file : files) {
        DeleteEvents deletes =
            new DeleteEvents(OrcFile.createReader(pathOf(file), OrcFile.readerOptions(conf)));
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
    return merged;
  }

  private Path pathOf(StagedFile file) {
    return new Path(folder, file.stagedName);
  }
}
