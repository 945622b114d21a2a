package org.hivemerge.ledger.files;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.record.RecordStore;

/**
 * Finds the folders with data that belong to none of a table's partitions, such as a killed job's
 * staging folder. Their layout is their writer's own, so no search for keys can clear them.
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

  /** Takes the folders of the partitions, or the table's own if it has none. Gives paths. */
  public static Set<String> of(Path table, Collection<Path> partitions, Configuration conf)
      throws IOException {
    StrayFolders stray = new StrayFolders(conf);
    for (Path partition : partitions) {
      stray.searched.add(stray.qualified(partition));
    }
    if (!stray.searched.contains(stray.qualified(table))) {
      stray.walk(table, false);
    }
    for (Path folder : stray.searched) {
      stray.walk(folder, true);
    }
    return stray.found;
  }

  private void walk(Path folder, boolean isSearched) throws IOException {
    for (FileStatus entry : Folders.entriesIfAny(folder, conf)) {
      Path path = entry.getPath();
      boolean isHidden = path.getName().startsWith("_") || path.getName().startsWith(".");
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
    for (FileStatus inner : Folders.entriesIfAny(entry.getPath(), conf)) {
      if (holdsData(inner)) {
        return true;
      }
    }
    return false;
  }

  private Path qualified(Path folder) throws IOException {
    return folder.getFileSystem(conf).makeQualified(folder);
  }
}
