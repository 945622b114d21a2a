package org.hivemerge.hive.session;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.acid.AcidFolder;
import org.jspecify.annotations.Nullable;

/** Lists what may hold a partition's rows, going by the folders' names alone. */
final class CurrentFiles {
  private CurrentFiles() {}

  /** The newest base and the deltas after it. Without a base, the files beside the deltas too. */
  static List<FileStatus> entriesOf(Path partition, Configuration conf) throws IOException {
    List<FileStatus> entries = HiveTables.visibleIn(partition, conf);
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

  static Optional<Path> firstIn(FileStatus entry, Configuration conf) throws IOException {
    List<FileStatus> files =
        entry.isDirectory()
            ? HiveTables.visibleIn(entry.getPath(), conf)
            : Collections.singletonList(entry);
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
}
