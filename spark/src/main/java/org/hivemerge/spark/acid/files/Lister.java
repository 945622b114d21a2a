package org.hivemerge.spark.acid.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.orc.Reader;
import org.apache.orc.impl.OrcAcidUtils;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.acid.HiddenRows;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.spark.store.FileErrors;
import org.jspecify.annotations.Nullable;

/** Lists the files of a partition that belong to a snapshot. */
public final class Lister {
  /** Hive 4 starts the names of its scratch folders with a hyphen. */
  private static final Pattern HIDDEN = Pattern.compile("[_.]|-tmp\\.");

  /** What the files are wanted for. */
  public enum Purpose {
    ROWS,
    ROWS_WITH_IDS,
    /** All rows on the disk, if queries do not see some of them. */
    HIDDEN_ROWS,
    /** All rows on the disk. */
    ALL_ROWS
  }

  private final Configuration conf;
  private final Snapshot snapshot;
  private final Purpose purpose;

  public Lister(Configuration conf, Snapshot snapshot, Purpose purpose) {
    this.conf = conf;
    this.snapshot = snapshot;
    this.purpose = purpose;
  }

  public PartitionFiles list(String partition, String location) {
    Path root = new Path(location);
    try {
      return list(partition, root.getFileSystem(conf), root);
    } catch (IOException e) {
      throw FileErrors.reading("A folder in " + location, e);
    }
  }

  /** How many of the partition's deltas hold rows or deletes of the snapshot. */
  public int countDeltas(Path partition) throws IOException {
    FileSystem fs = partition.getFileSystem(conf);
    return (int)
        choose(fs, partition, takeFolders(entriesIfAny(fs, partition))).stream()
            .filter(folder -> folder.kind() != Kind.BASE)
            .count();
  }

  public boolean isEmpty(Path partition) throws IOException {
    return entriesIfAny(partition.getFileSystem(conf), partition).isEmpty();
  }

  private List<AcidFolder> choose(FileSystem fs, Path root, List<AcidFolder> folders) {
    return snapshot.choose(folders, base -> isMarkedCompacted(fs, new Path(root, base.toString())));
  }

  /** Takes the bases and deltas out of the entries. */
  private static List<AcidFolder> takeFolders(List<FileStatus> entries) {
    List<AcidFolder> folders = new ArrayList<>();
    entries.removeIf(
        entry -> {
          AcidFolder folder =
              entry.isDirectory() ? AcidFolder.parse(entry.getPath().getName()) : null;
          return folder != null && folders.add(folder);
        });
    return folders;
  }

  private PartitionFiles list(String partition, FileSystem fs, Path root) throws IOException {
    List<FileStatus> originals = entriesIfAny(fs, root);
    List<AcidFolder> folders = takeFolders(originals);
    PartitionFiles files = new PartitionFiles(partition);
    folders.forEach(folder -> files.folders.add(folder.toString()));
    if (purpose == Purpose.HIDDEN_ROWS || purpose == Purpose.ALL_ROWS) {
      if (purpose == Purpose.ALL_ROWS
          || HiddenRows.mayBeAmong(folders, !originals.isEmpty(), snapshot.writes())) {
        folders.removeIf(folder -> folder.kind() == Kind.DELETE_DELTA);
        files.rows.addAll(filesAmong(fs, originals, null, false));
        for (AcidFolder folder : folders) {
          files.rows.addAll(
              filesAmong(fs, entriesIfAny(fs, new Path(root, folder.toString())), null, false));
        }
      }
      return files;
    }
    List<AcidFolder> chosen = choose(fs, root, folders);
    boolean hasDeletes = chosen.stream().anyMatch(folder -> folder.kind() == Kind.DELETE_DELTA);
    boolean hasBase = chosen.stream().anyMatch(folder -> folder.kind() == Kind.BASE);
    boolean numbersRows = purpose == Purpose.ROWS_WITH_IDS || hasDeletes;
    if (!hasBase) {
      files.rows.addAll(filesAmong(fs, originals, null, numbersRows));
    }

    for (AcidFolder folder : chosen) {
      List<FileStatus> entries = entries(fs, new Path(root, folder.toString()));
      (folder.kind() == Kind.DELETE_DELTA ? files.deletes : files.rows)
          .addAll(filesAmong(fs, entries, folder, numbersRows));
    }
    return files;
  }

  private List<DataFile> filesAmong(
      FileSystem fs, List<FileStatus> entries, @Nullable AcidFolder folder, boolean numbersRows)
      throws IOException {
    List<FileStatus> found = new ArrayList<>();
    addFiles(fs, entries, found);
    found.sort(Comparator.comparing(FileStatus::getPath));
    boolean hasOpenStream = found.removeIf(Lister::isFlushLength);

    List<DataFile> files = new ArrayList<>();
    for (FileStatus file : found) {
      // Hive's streams add to an open file, and note beside it how much of it is whole.
      long flushed =
          hasOpenStream ? OrcAcidUtils.getLastFlushLength(fs, file.getPath()) : Long.MAX_VALUE;
      long length = flushed == Long.MAX_VALUE ? file.getLen() : flushed;
      // Hive's queries fail on it too. To pass over it would bring deleted rows back.
      if (length == 0 && !hasOpenStream && folder != null && folder.kind() == Kind.DELETE_DELTA) {
        throw new IOException("The file of deletes " + file.getPath() + " is empty");
      }
      if (length > 0) {
        files.add(
            new DataFile(
                file.getPath(), length, folder, folder != null && snapshot.needsRowCheck(folder)));
      }
    }
    if (numbersRows) {
      numberPlainRows(files);
    }
    return files;
  }

  private void numberPlainRows(List<DataFile> files) throws IOException {
    Map<Integer, DataFile> previous = new HashMap<>();
    for (DataFile file : files) {
      DataFile earlier =
          BucketFiles.holdsEvents(file.path().getName()) ? null : previous.put(file.bucket, file);
      if (earlier != null) {
        try (Reader reader = earlier.open(conf)) {
          file.firstRowNumber = earlier.firstRowNumber + reader.getNumberOfRows();
        }
      }
    }
  }

  private static void addFiles(FileSystem fs, List<FileStatus> entries, List<FileStatus> found)
      throws IOException {
    for (FileStatus entry : entries) {
      if (entry.isDirectory()) {
        addFiles(fs, entries(fs, entry.getPath()), found);
      } else {
        found.add(entry);
      }
    }
  }

  /** Hive reads a partition that has no folder as empty. */
  static List<FileStatus> entriesIfAny(FileSystem fs, Path folder) throws IOException {
    try {
      return entries(fs, folder);
    } catch (FileNotFoundException e) {
      return new ArrayList<>();
    }
  }

  private static List<FileStatus> entries(FileSystem fs, Path folder) throws IOException {
    return Arrays.stream(fs.listStatus(folder))
        .filter(entry -> !HIDDEN.matcher(entry.getPath().getName()).lookingAt())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static boolean isFlushLength(FileStatus file) {
    return file.getPath().getName().endsWith(OrcAcidUtils.DELTA_SIDE_FILE_SUFFIX);
  }

  private static boolean isMarkedCompacted(FileSystem fs, Path base) {
    Path mark = new Path(base, "_metadata_acid");
    try (FSDataInputStream content = fs.open(mark)) {
      return new String(IOUtils.readFullyToByteArray(content), UTF_8).contains("\"compacted\"");
    } catch (FileNotFoundException e) {
      return false;
    } catch (IOException e) {
      throw FileErrors.reading(mark, e);
    }
  }
}
