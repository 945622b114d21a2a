package org.hivemerge.it.lake;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The local disk, on which a test can step in just before a file is made. */
public final class WatchedDisk extends LocalFileSystem {
  private static final Map<Pattern, Consumer<String>> WATCHERS = new ConcurrentHashMap<>();

  public WatchedDisk() {
    super(new Raw());
  }

  /**
   * Calls the watcher with each new file of that database's tables or folder, until it is closed.
   */
  static AutoCloseable watch(LakeEngine engine, Consumer<String> watcher) {
    Pattern files =
        Pattern.compile(Pattern.quote(engine.folder() + "/") + "|/" + engine.database + "\\.db/");
    WATCHERS.put(files, watcher);
    return () -> WATCHERS.remove(files);
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission mode)
        throws IOException {
      WATCHERS.forEach(
          (files, watcher) -> {
            if (files.matcher(file.toString()).find() && !file.getName().endsWith(".crc")) {
              watcher.accept(file.toString());
            }
          });
      return super.createOutputStreamWithMode(file, append, mode);
    }

    /** Hadoop without its native library would start chmod for each file. */
    @Override
    public void setPermission(Path file, FsPermission mode) throws IOException {
      Files.setPosixFilePermissions(
          pathToFile(file).toPath(),
          PosixFilePermissions.fromString(
              mode.getUserAction().SYMBOL
                  + mode.getGroupAction().SYMBOL
                  + mode.getOtherAction().SYMBOL));
    }
  }
}
