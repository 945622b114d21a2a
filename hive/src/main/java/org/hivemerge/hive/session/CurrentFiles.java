package org.hivemerge.hive.session;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.hivemerge.core.acid.AcidFolder;
import org.jspecify.annotations.Nullable;

/** Lists what may hold a partition's rows, going by the folders' names alone. */
final class CurrentFiles {
  private final Configuration conf;

  CurrentFiles(Configuration conf) {
    this.conf = conf;
  }

  /** The newest base and the deltas after it. Without a base, the files beside the deltas too. */
  List<FileStatus> entriesOf(Path partition) throws IOException {
    List<FileStatus> entries = visible(partition);
    long base =
        entries.stream()
            .map(entry -> AcidFolder.parse(entry.getPath().getName()))
            .filter(folder -> folder != null && folder.kind() == AcidFolder.Kind.BASE)
            .mapToLong(AcidFolder::lastWrite)
            .max()
            .orElse(-1);
    return entries.stream()
        .filter(entry -> isCurrent(AcidFolder.parse(entry.getPath().getName()), base))
        .collect(Collectors.toList());
  }

  Optional<Path> firstIn(FileStatus entry) throws IOException {
    List<FileStatus> files =
        entry.isDirectory() ? visible(entry.getPath()) : Collections.singletonList(entry);
    return files.stream()
        .filter(file -> file.isFile() && file.getLen() > 0)
        .map(FileStatus::getPath)
        .findFirst();
  }

  private static boolean isCurrent(@Nullable AcidFolder folder, long base) {
    if (folder == null) {
      return base < 0;
    }
    return folder.kind() == AcidFolder.Kind.BASE
        ? folder.lastWrite() == base
        : folder.kind() == AcidFolder.Kind.DELTA && folder.lastWrite() > base;
  }

  private List<FileStatus> visible(Path folder) throws IOException {
    return HiveTables.list(folder, FileUtils.HIDDEN_FILES_PATH_FILTER, conf);
  }
}
