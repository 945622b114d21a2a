package org.hivemerge.spark.acid.files;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.BucketFiles;
import org.jspecify.annotations.Nullable;

/** A file of rows or of deletes that a snapshot holds, with what its folder's name tells. */
public final class DataFile implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String uri;
  public final long length;
  public final int bucket;
  public final long firstWrite;
  public final long lastWrite;
  public final int statement;
  public final boolean needsRowCheck;

  /** Plain rows are numbered through all files of their bucket and folder. */
  public long firstRowNumber;

  /** A converted table's own files have no folder, and count as write 0. */
  DataFile(Path path, long length, @Nullable AcidFolder folder, boolean needsRowCheck) {
    this.uri = path.toUri().toString();
    this.length = length;
    this.bucket = BucketFiles.bucketOf(path.getName());
    this.firstWrite = folder == null ? 0 : folder.firstWrite();
    this.lastWrite = folder == null ? 0 : folder.lastWrite();
    this.statement = folder == null ? 0 : Math.max(0, folder.statement());
    this.needsRowCheck = needsRowCheck;
  }

  public Path path() {
    return new Path(URI.create(uri));
  }

  /** Times keep the clock's digits, and days keep their names, in any time zone. */
  public Reader open(Configuration conf) throws IOException {
    return OrcFile.createReader(
        path(),
        OrcFile.readerOptions(conf)
            .maxLength(length)
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  /** As in Hive, only a later or the same write to the same bucket can. */
  public boolean mayDeleteFrom(DataFile rows) {
    return bucket == rows.bucket && lastWrite >= rows.firstWrite;
  }
}
