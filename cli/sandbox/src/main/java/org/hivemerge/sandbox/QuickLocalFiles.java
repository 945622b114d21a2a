package org.hivemerge.sandbox;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFs;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system without its child processes. Lacking its native library, Hadoop starts
 * chmod, ls or readlink for each file, which is half the time of a small statement.
 */
public final class QuickLocalFiles extends RawLocalFileSystem {
  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Files.setAttribute(pathToFile(path).toPath(), "unix:mode", (int) permission.toShort());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    PosixFileAttributes file;
    try {
      file = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
    } catch (FileSystemException missing) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    return new FileStatus(
        file.size(),
        file.isDirectory(),
        1,
        getDefaultBlockSize(path),
        file.lastModifiedTime().toMillis(),
        file.lastAccessTime().toMillis(),
        FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
        file.owner().getName(),
        file.group().getName(),
        makeQualified(new Path(pathToFile(path).getPath())));
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return Files.isSymbolicLink(pathToFile(path).toPath())
        ? super.getFileLinkStatus(path)
        : getFileStatus(path);
  }

  /** For Hadoop's FileSystem interface. */
  public static final class AsFileSystem extends LocalFileSystem {
    public AsFileSystem() {
      super(new QuickLocalFiles());
    }

    /** Like HDFS, and like the local file system that Hive brings, it overwrites nothing. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
      return !pathToFile(to).isFile() && super.rename(from, to);
    }
  }

  /** For Hadoop's FileContext interface, through which Tez copies each task's jars. */
  public static final class AsFileContext extends ChecksumFs {
    public AsFileContext(URI root, Configuration conf) throws IOException, URISyntaxException {
      super(
          new DelegateToFileSystem(root, new QuickLocalFiles(), conf, "file", false) {
            @Override
            public boolean isValidName(String name) {
              return true;
            }
          });
    }
  }
}
