package org.hivemerge.hive.session;

import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;

/** One attempt to add up a table's files. Only a plan's speed depends on it, so it may give up. */
final class FolderSize {
  /** It runs while a statement compiles, which can hold up other sessions. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Configuration conf;
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();

  FolderSize(Configuration conf) {
    this.conf = conf;
  }

  /** Stops counting at the limit, and returns 0 if it gives up. */
  long of(Path folder, long limit) {
    try {
      return bytesUnder(folder, limit);
    } catch (IOException unknown) {
      return 0;
    }
  }

  private long bytesUnder(Path folder, long limit) throws IOException {
    if (System.nanoTime() - deadline > 0) {
      throw new IOException("Too many folders");
    }
    long bytes = 0;
    for (FileStatus file :
        folder.getFileSystem(conf).listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER)) {
      if (bytes < limit) {
        bytes += file.isDirectory() ? bytesUnder(file.getPath(), limit - bytes) : file.getLen();
      }
    }
    return bytes;
  }
}
