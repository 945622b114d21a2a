package org.hivemerge.spark.acid.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder that tasks write in and the driver deletes. Spark does not wait for the tasks of a job
 * that has failed or was cancelled, so one of them can make the folder anew.
 */
public final class TaskFolder {
  private static final Logger LOG = LoggerFactory.getLogger(TaskFolder.class);

  /** The file by which tasks know that the driver has yet to tidy up. */
  private static final String IN_USE = "_in_use";

  private TaskFolder() {}

  /** Comes before the first task. */
  public static void open(Path folder, Configuration conf) throws IOException {
    folder.getFileSystem(conf).create(new Path(folder, IN_USE)).close();
  }

  /** By its mark, because an object store knows no time of a folder. */
  public static boolean wasOpenedBefore(Path folder, long millis, Configuration conf)
      throws IOException {
    try {
      return folder
              .getFileSystem(conf)
              .getFileStatus(new Path(folder, IN_USE))
              .getModificationTime()
          < millis;
    } catch (FileNotFoundException notOpen) {
      return false;
    }
  }

  /** A task's last step. */
  public static void deleteIfAbandoned(Path folder, Configuration conf) {
    deleteUnless(new Path(folder, IN_USE), folder, conf);
  }

  /** Deletes what a task has written, if the driver has deleted its mark meanwhile. */
  public static void deleteUnless(Path mark, Path written, Configuration conf) {
    try {
      if (!mark.getFileSystem(conf).exists(mark)) {
        delete(written, conf);
      }
    } catch (IOException e) {
      LOG.warn("Could not tidy up {}: {}", written, e.toString());
    }
  }

  public static void close(Path folder, Configuration conf) {
    // First, because a task may add a file while the folder is being deleted.
    delete(new Path(folder, IN_USE), conf);
    delete(folder, conf);
  }

  /** No query sees what stays behind, so a failure here fails no statement. */
  public static void delete(Path leftover, Configuration conf) {
    try {
      leftover.getFileSystem(conf).delete(leftover, true);
    } catch (IOException e) {
      LOG.warn("Could not delete {}: {}", leftover, e.toString());
    }
  }
}
