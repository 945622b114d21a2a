package org.hivemerge.ledger.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.record.CompactionStates;
import org.hivemerge.core.record.Obstacle;
import org.hivemerge.core.record.RecordStore;

/** The record of a transactional table, and what its folders say. */
public abstract class RecordFolder implements RecordStore {
  private static final Pattern VISIBLE = Pattern.compile("[^_.].*");

  private final Path table;
  private final Configuration conf;
  private final NumberedFile file;

  protected RecordFolder(Path table, Configuration conf) {
    this.table = table;
    this.conf = conf;
    file = new NumberedFile(new Path(table, FOLDER), conf);
  }

  @Override
  public String read() {
    return file.read();
  }

  @Override
  public void update(UnaryOperator<String> change) {
    file.update(change);
  }

  @Override
  public boolean lacksFiles() {
    return entries().isEmpty();
  }

  @Override
  public boolean mayHaveGainedRowsAfter(long version) {
    return entries().stream()
        .map(entry -> AcidFolder.parse(entry.getName()))
        .anyMatch(
            folder ->
                folder != null
                    && folder.kind() != AcidFolder.Kind.DELETE_DELTA
                    && folder.lastWrite() > version);
  }

  @Override
  public Clutter clutter(CommittedIds writes) {
    Clutter all = Clutter.NONE;
    for (Path partition : partitionFolders()) {
      try {
        all = all.plus(ClutterCount.of(partition, writes, conf));
      } catch (IOException e) {
        throw Refusal.of(
            ErrorCode.MERGE_FILE_ERROR,
            "Cannot list "
                + partition
                + ": "
                + Ledger.reason(e)
                + ". Mend the folder or its permissions.",
            e);
      }
    }
    return all;
  }

  @Override
  public List<Obstacle> obstacles() {
    List<Obstacle> found = new ArrayList<>();
    try {
      if (FolderOwners.countIn(table.getFileSystem(conf))) {
        unwritable().ifPresent(found::add);
        shutOut().ifPresent(found::add);
      }
    } catch (IOException e) {
      found.add(
          new Obstacle(Obstacle.BLOCKS, table.toString(), "cannot be listed: " + Ledger.reason(e)));
    }
    compactionStates().obstacle().ifPresent(found::add);
    return found;
  }

  protected abstract CompactionStates compactionStates();

  /** The table's own if it has no partitions. */
  protected abstract Collection<Path> partitionFolders();

  @Override
  public String toString() {
    return file.toString();
  }

  private Optional<Obstacle> unwritable() throws IOException {
    try {
      table.getFileSystem(conf).access(table, FsAction.ALL);
      return Optional.empty();
    } catch (AccessControlException e) {
      return Optional.of(
          Obstacle.unwritable(
              table.toString(), UserGroupInformation.getCurrentUser().getShortUserName()));
    }
  }

  private Optional<Obstacle> shutOut() throws IOException {
    for (Path partition : partitionFolders()) {
      FileSystem files = partition.getFileSystem(conf);
      Optional<Obstacle> found =
          files.exists(partition) ? FolderOwners.of(files, partition).obstacle() : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private List<Path> entries() {
    try {
      return file.folders().list(table, VISIBLE);
    } catch (IOException e) {
      throw file.failure("read", e);
    }
  }
}
