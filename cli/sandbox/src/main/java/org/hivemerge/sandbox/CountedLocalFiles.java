package org.hivemerge.sandbox;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Hadoop's local file system, with a count of the bytes read from tables, temporary ones included.
 * Hadoop's own count would include the jars and shuffle files of each task.
 */
public final class CountedLocalFiles extends LocalFileSystem {
  private static final Pattern TABLE_FILE =
      Pattern.compile("/(warehouse|external|_tmp_space\\.db)/");
  private static final AtomicLong BYTES_READ = new AtomicLong();

  /** Returns the count, and starts it anew. */
  public static long takeBytesRead() {
    return BYTES_READ.getAndSet(0);
  }

  /** Like HDFS, and like the local file system that Hive brings, it overwrites nothing. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return !pathToFile(to).isFile() && super.rename(from, to);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    FSDataInputStream file = super.open(path, bufferSize);
    return TABLE_FILE.matcher(path.toString()).find()
        ? new FSDataInputStream(new Counted(file))
        : file;
  }

  private static final class Counted extends FSInputStream {
    private final FSDataInputStream file;

    Counted(FSDataInputStream file) {
      this.file = file;
    }

    @Override
    public int read() throws IOException {
      int next = file.read();
      BYTES_READ.addAndGet(next < 0 ? 0 : 1);
      return next;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = file.read(bytes, offset, length);
      BYTES_READ.addAndGet(Math.max(count, 0));
      return count;
    }

    @Override
    public void seek(long position) throws IOException {
      file.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return file.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) throws IOException {
      return file.seekToNewSource(position);
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
