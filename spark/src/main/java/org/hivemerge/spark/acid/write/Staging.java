package org.hivemerge.spark.acid.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hivemerge.spark.acid.write.Moves.VERSION_FILE;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.LinkedHashSet;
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
import org.apache.hadoop.security.UserGroupInformation;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.ledger.files.FolderOwners;
import org.hivemerge.ledger.files.ObjectStores;
import org.hivemerge.spark.acid.files.Parallel;
import org.hivemerge.spark.acid.files.TaskFolder;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.orc.BucketWriter;
import org.hivemerge.spark.acid.orc.BucketWriters;
import org.hivemerge.spark.store.FileErrors;
import org.jspecify.annotations.Nullable;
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
  final Moves moves;

  final Queue<Long> movedSizes = new ConcurrentLinkedQueue<>();
  private final HiveTable table;
  private final BucketWriters writers;
  private final Configuration conf;
  private final Set<Path> madeFolders = ConcurrentHashMap.newKeySet();
  private final Map<Path, Path> heldBack = new ConcurrentHashMap<>();
  private @Nullable FolderOwners ownersOfTable;

  Staging(HiveTable table, long transaction, long writeId, Configuration conf) {
    this.folder = new Path(table.location(), PREFIX + transaction);
    this.table = table;
    this.writers = new BucketWriters(table, writeId, conf, false);
    this.conf = conf;
    moves = new Moves(conf);
  }

  /** Comes before the first task. */
  void open() {
    try {
      TaskFolder.open(folder, conf);
      if (!ownersOfTable().admitTo(folder)) {
        throw Refusal.of(
            ErrorCode.MERGE_BAD_SERVER,
            "The folder of "
                + table
                + " is another user's, so Hive's compactor and cleaner could not remove Spark's files, and"
                + " nothing was written. Turn dfs.namenode.acls.enabled on, or let a group of both users write the folder."
                + " A merge or an erasure can also take the option url.");
      }
    } catch (IOException e) {
      throw FileErrors.writing(folder, e);
    }
  }

  /** Lets the owners of the table's and the partition's folder into the partition's new folders. */
  void share(Path partition, Collection<Path> files) throws IOException {
    FolderOwners owners = ownersOfTable().and(partition);
    if (owners.areOnly(UserGroupInformation.getCurrentUser().getShortUserName())) {
      return;
    }
    Set<Path> made = new LinkedHashSet<>();
    for (Path file : files) {
      made.add(file);
      made.add(file.getParent());
      if (!table.isInsertOnly()) {
        made.add(new Path(file.getParent(), VERSION_FILE));
      }
    }
    // The metastore makes a new partition's folders in the name of Spark's user.
    for (Path above = partition;
        above.toString().startsWith(folder.getParent() + "/");
        above = above.getParent()) {
      made.add(above);
    }
    for (Path path : made) {
      owners.admitTo(path);
    }
  }

  /** Hive 4 overlooks a folder without any file, and would go on reading the rows before it. */
  Path makeEmptyBase(Path base) throws IOException {
    makeFolder(base);
    Path file = new Path(base, table.isInsertOnly() ? BucketFiles.plainFile(0) : VERSION_FILE);
    if (table.isInsertOnly()) {
      writers.open(file).close();
    }
    return file;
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
              Moves.rename(new Path(held.getValue(), base), place, conf);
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
    if (!table.isInsertOnly() || ObjectStores.hold(acidFolder)) {
      try (OutputStream mark = fs.create(new Path(acidFolder, VERSION_FILE))) {
        mark.write(BucketWriter.ACID_VERSION.getBytes(UTF_8));
      }
    }
  }

  /** Returns the file's new place. */
  Path move(StagedFile file, Path partition) throws IOException {
    Path staged = file.pathIn(folder);
    Path place = new Path(partition, file.place);
    makeFolder(place.getParent());
    movedSizes.add(staged.getFileSystem(conf).getFileStatus(staged).getLen());
    moves.add(staged, place);
    return place;
  }

  void tidyUp(boolean hasAborted) {
    TaskFolder.close(folder, conf);
    if (hasAborted) {
      for (Path made : madeFolders) {
        delete(new Path(made, VERSION_FILE));
        delete(made);
      }
    }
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
    TaskFolder.delete(leftover, conf);
  }

  private synchronized FolderOwners ownersOfTable() throws IOException {
    if (ownersOfTable == null) {
      ownersOfTable = FolderOwners.of(folder.getFileSystem(conf), folder.getParent());
    }
    return ownersOfTable;
  }

  private void requireFree(Path acidFolder) throws IOException {
    if (acidFolder.getFileSystem(conf).exists(acidFolder)) {
      throw new IOException(acidFolder + " exists already, perhaps from a dropped table");
    }
  }
}
