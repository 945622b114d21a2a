package org.hivemerge.spark.lake;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Transaction;

/** The files in which a table's values may still lie, whichever version they belong to. */
final class FilesOnDisk {
  private final TableState state;
  private final List<LakeFile> known = new ArrayList<>();
  private final Set<String> strayFolders = new TreeSet<>();

  FilesOnDisk(TableState state, Configuration conf) {
    this.state = state;
    LakeTable table = state.table;
    try {
      FileSystem disk = table.location().getFileSystem(conf);
      Set<Path> unclaimed = dataFilesBelow(disk, table.location());
      for (LakeFile file : table.filesOfAnyVersion()) {
        Path path = file.location.getFileSystem(conf).makeQualified(file.location);
        if (unclaimed.remove(path) || path.getFileSystem(conf).exists(path)) {
          known.add(file);
        }
      }
      unclaimed.removeIf(table.bookkeepingFiles());
      unclaimed.forEach(file -> strayFolders.add(file.getParent().toString()));
    } catch (IOException e) {
      throw FileErrors.reading(table.location(), e);
    }
  }

  Set<String> placesHolding(StructType columns, Transaction.RowTest isSought) {
    Set<String> current = state.files().stream().map(file -> file.path).collect(Collectors.toSet());
    return state.scan(known).filesHolding(columns, isSought).stream()
        .map(
            file ->
                current.contains(file.path)
                    ? (state.name + " " + file.partition).trim()
                    : state.name
                        + " (earlier versions, until "
                        + state.table.howToExpire(state.name)
                        + ")")
        .collect(Collectors.toSet());
  }

  /** Those with a file that no version lists, as a killed driver leaves it. */
  Set<String> strayFolders() {
    return strayFolders;
  }

  private static Set<Path> dataFilesBelow(FileSystem disk, Path folder) throws IOException {
    Set<Path> files = new HashSet<>();
    for (FileStatus entry : disk.listStatus(folder)) {
      if (entry.isDirectory()) {
        files.addAll(dataFilesBelow(disk, entry.getPath()));
      } else if (entry.getPath().getName().matches(".*\\.(parquet|orc|avro)")) {
        files.add(entry.getPath());
      }
    }
    return files;
  }
}
