package org.hivemerge.it.spark.rig;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The local disk, which ends its process as a crash would, just before a file is made. */
public final class DeadlyDisk extends LocalFileSystem {
  private static final Queue<String> MADE = new ConcurrentLinkedQueue<>();
  private static volatile Pattern last;

  public DeadlyDisk() {
    super(new Raw());
  }

  /** The pattern is sought in the paths of all files from now on, which have a line each. */
  public static void haltAt(String pattern) {
    last = Pattern.compile(pattern);
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission mode)
        throws IOException {
      if (last != null) {
        MADE.add(file.toString());
        if (last.matcher(String.join("\n", MADE)).find()) {
          Runtime.getRuntime().halt(137);
        }
      }
      return super.createOutputStreamWithMode(file, append, mode);
    }
  }
}
