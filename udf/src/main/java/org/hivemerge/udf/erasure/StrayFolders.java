package org.hivemerge.udf.erasure;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.session.HiveTables;

/**
 * Finds the folders with data that belong to none of a table's partitions, such as a killed job's
 * staging folder. Their layout is their writer's own, so a {@link FileSearch} cannot clear them.
 */
public final class StrayFolders {
  private static final Pattern HOLDS_NO_ROWS =
      Pattern.compile(".*\\.crc|_orc_acid_version|_metadata_acid");

  private final Configuration conf;
  private final Set<Path> searched = new HashSet<>();
  private final Set<String> found = new TreeSet<>();

  private StrayFolders(Configuration conf) {
    this.conf = conf;
  }

  /** Gives their paths. */
  public static Set<String> of(TableName name, Configuration conf) {
    return HiveTables.ask(
        "search the files of " + name,
        hive -> new StrayFolders(conf).in(hive.getTable(name.database(), name.table()), hive));
  }

  private Set<String> in(Table table, Hive hive) throws HiveException, IOException {
    if (table.isPartitioned()) {
      for (Partition partition : hive.getAllPartitionsOf(table)) {
        searched.add(qualified(partition.getDataLocation()));
      }
      walk(table.getPath(), false);
    } else {
      searched.add(table.getPath());
    }
    for (Path folder : searched) {
      walk(folder, true);
    }
    return found;
  }

  private void walk(Path folder, boolean isSearched) throws IOException {
    for (FileStatus entry : list(folder)) {
      Path path = entry.getPath();
      boolean isHidden = !FileUtils.HIDDEN_FILES_PATH_FILTER.accept(path);
      if (path.getName().equals(RecordStore.FOLDER)
          || (isSearched ? !isHidden : searched.contains(path))) {
        continue;
      }
      if (entry.isDirectory() && !isHidden && path.getName().contains("=")) {
        walk(path, false);
      } else if (holdsData(entry)) {
        found.add(path.toString());
      }
    }
  }

  private boolean holdsData(FileStatus entry) throws IOException {
    if (!entry.isDirectory()) {
      return entry.getLen() > 0 && !HOLDS_NO_ROWS.matcher(entry.getPath().getName()).matches();
    }
    for (FileStatus inner : list(entry.getPath())) {
      if (holdsData(inner)) {
        return true;
      }
    }
    return false;
  }

  private Path qualified(Path folder) throws IOException {
    return folder.getFileSystem(conf).makeQualified(folder);
  }

  private List<FileStatus> list(Path folder) throws IOException {
    return HiveTables.list(folder, any -> true, conf);
  }
}
