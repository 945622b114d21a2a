package org.hivemerge.spark.acid.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.StringUtils;
import org.hivemerge.spark.acid.metastore.WriteEvents;
import org.hivemerge.spark.store.FileErrors;

/** The files that a write has put into one partition. */
final class PlacedFiles {
  private final String partition;
  private final Path folder;
  final List<Path> files = new ArrayList<>();

  PlacedFiles(String partition, Path folder) {
    this.partition = partition;
    this.folder = folder;
  }

  /**
   * Names each by its lasting path. A replica finds one that a compaction has replaced by its
   * checksum.
   */
  void announce(WriteEvents events, Configuration conf) {
    Map<Path, String> checksums = new LinkedHashMap<>();
    for (Path file : files) {
      try {
        FileChecksum sum = file.getFileSystem(conf).getFileChecksum(file);
        checksums.put(
            new Path(new Path(folder, file.getParent().getName()), file.getName()),
            sum == null ? "" : StringUtils.byteToHexString(sum.getBytes(), 0, sum.getLength()));
      } catch (IOException e) {
        throw FileErrors.reading(file, e);
      }
    }
    events.send(partition, checksums);
  }
}
