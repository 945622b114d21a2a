package org.hivemerge.ledger.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;

/** The few operations that the ledger needs, made to mean the same on every file system. */
final class Folders {
  private static final int READ_AND_WRITE = 0666;
  private static final int BUFFER_BYTES = 4096;
  private static final String DRAFT = ".draft";
  private static final long MILLIS_BETWEEN_LOOKS = 250;
  private static final long MILLIS_UNTIL_ABANDONED = 10_000;

  private final FileSystem files;

  Folders(FileSystem given) {
    // The local file system's side files of checksums could not be published with their file.
    files = given instanceof LocalFileSystem ? ((LocalFileSystem) given).getRawFileSystem() : given;
  }

  /** Returns once the folder's file system has answered. */
  static Folders reach(Path folder, Configuration conf) throws IOException {
    FileSystem files = folder.getFileSystem(conf);
    try {
      files.getFileStatus(folder);
    } catch (IOException alsoAnAnswer) {
      // The user's right to know it has not been checked yet.
    }
    return new Folders(files);
  }

  /** A folder that the cleaner has just removed is empty. */
  static List<FileStatus> entriesIfAny(Path folder, Configuration conf) throws IOException {
    try {
      return Arrays.asList(folder.getFileSystem(conf).listStatus(folder));
    } catch (FileNotFoundException cleaned) {
      return Collections.emptyList();
    }
  }

  /** A name for a file that is yet to be published. */
  static Path draftIn(Path folder) {
    return new Path(folder, "." + UUID.randomUUID() + DRAFT);
  }

  FileSystem files() {
    return files;
  }

  /** The entries whose names match, and none if there is no such folder. */
  List<Path> list(Path folder, Pattern name) throws IOException {
    try {
      return entries(folder, name);
    } catch (FileNotFoundException absent) {
      // The local file system says the same of a folder that it may not look into. That one fails
      // a second time, and one that another writer has only just made does not.
      return files instanceof RawLocalFileSystem && !Files.notExists(local(folder))
          ? entries(folder, name)
          : new ArrayList<>();
    }
  }

  /** Gives each new folder its parent's permissions, so that a shared ledger stays shared. */
  void create(Path folder) throws IOException {
    if (!files.exists(folder)) {
      create(folder.getParent());
      FsPermission inherited = files.getFileStatus(folder.getParent()).getPermission();
      if (!files.mkdirs(folder, inherited)) {
        throw new IOException("Cannot create " + folder);
      }
      try {
        files.setPermission(folder, inherited);
      } catch (org.apache.hadoop.security.AccessControlException notOurs) {
        // Another user created it at the same moment, and does the same.
      }
    }
  }

  /** Lets those read and write a new file who may do so in its folder, whatever the umask. */
  void share(Path file) throws IOException {
    FsPermission ofFolder = files.getFileStatus(file.getParent()).getPermission();
    files.setPermission(file, new FsPermission((short) (ofFolder.toShort() & READ_AND_WRITE)));
  }

  /** Reads a file to its end, to learn whether anything but its content is at fault. */
  Path readThrough(Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      IOUtils.copyBytes(in, new IOUtils.NullOutputStream(), BUFFER_BYTES, false);
    }
    return file;
  }

  /** Hides the folder first, so that nobody can find only a part of it. */
  void remove(Path folder) throws IOException {
    Path hidden = new Path(folder.getParent(), "." + folder.getName() + ".pruned");
    files.delete(hidden, true);
    if (files.exists(folder) && !files.rename(folder, hidden) && files.exists(folder)) {
      throw new IOException("Cannot rename " + folder);
    }
    files.delete(hidden, true);
  }

  /** Gives a finished file its name, in one step and only if nothing has that name yet. */
  boolean publish(Path draft, Path file) throws IOException {
    if (files instanceof RawLocalFileSystem) {
      return link(local(draft), local(file));
    }
    if ((ObjectStores.hold(files.makeQualified(file)) && !isOnlyDraft(draft))
        || files.exists(file)) {
      return false;
    }
    try {
      if (files.rename(draft, file)) {
        return true;
      }
    } catch (org.apache.hadoop.fs.FileAlreadyExistsException taken) {
      return false;
    }
    if (!files.exists(file)) {
      throw new IOException("Cannot rename " + draft + " to " + file);
    }
    return false;
  }

  /**
   * Keeps two writers apart where a rename does not. Each has written its draft before it lists, so
   * at least one sees the other's. The draft with the later name gives way, and the other waits for
   * that.
   */
  private boolean isOnlyDraft(Path draft) throws IOException {
    for (long waited = 0; ; waited += MILLIS_BETWEEN_LOOKS) {
      Map<Boolean, List<FileStatus>> byIsOwn =
          Arrays.stream(
                  files.listStatus(draft.getParent(), entry -> entry.getName().endsWith(DRAFT)))
              .collect(
                  Collectors.partitioningBy(
                      entry -> entry.getPath().getName().equals(draft.getName())));
      List<FileStatus> own = Objects.requireNonNull(byIsOwn.get(true));
      List<FileStatus> others = Objects.requireNonNull(byIsOwn.get(false));
      if (own.isEmpty() || others.isEmpty()) {
        return !own.isEmpty();
      }
      for (FileStatus other : others) {
        // By the store's own clock. If its writer is only slow, it then has nothing to rename.
        if (own.get(0).getModificationTime() + waited - other.getModificationTime()
            > MILLIS_UNTIL_ABANDONED) {
          files.delete(other.getPath(), false);
        } else if (other.getPath().getName().compareTo(draft.getName()) < 0) {
          // If it came back at once with a new draft, the other would never find itself alone.
          files.delete(draft, false);
          pause(
              MILLIS_BETWEEN_LOOKS
                  * (2 + ThreadLocalRandom.current().nextLong(2L * others.size() + 4)));
          return false;
        }
      }
      pause(MILLIS_BETWEEN_LOOKS);
    }
  }

  private static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  private List<Path> entries(Path folder, Pattern name) throws IOException {
    List<Path> found = new ArrayList<>();
    for (FileStatus entry : files.listStatus(folder)) {
      if (name.matcher(entry.getPath().getName()).matches()) {
        found.add(entry.getPath());
      }
    }
    return found;
  }

  /** A local rename would replace another writer's file, but a link does not. */
  private static boolean link(java.nio.file.Path draft, java.nio.file.Path file)
      throws IOException {
    flush(draft);
    try {
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
    flush(Objects.requireNonNull(file.getParent()));
    return true;
  }

  private static void flush(java.nio.file.Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  private java.nio.file.Path local(Path path) {
    return ((RawLocalFileSystem) files).pathToFile(path).toPath();
  }
}
