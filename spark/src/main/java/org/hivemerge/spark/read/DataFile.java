package org.hivemerge.spark.read;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.acid.Snapshot;
import org.jspecify.annotations.Nullable;

/** A file of rows or of deletes that a snapshot holds, with what its folder's name tells. */
final class DataFile implements Serializable {
  private static final long serialVersionUID = 1L;

  final String uri;
  final long length;
  final int bucket;
  final long firstWrite;
  final long lastWrite;
  final int statement;
  final boolean needsRowCheck;

  /** Plain rows are numbered through all files of their bucket and folder. */
  long firstRowNumber;

  /** A converted table's own files have no folder, and count as write 0. */
  DataFile(Path path, long length, @Nullable AcidFolder folder, Snapshot snapshot) {
    this.uri = path.toUri().toString();
    this.length = length;
    this.bucket = BucketFiles.bucketOf(path.getName());
    this.firstWrite = folder == null ? 0 : folder.firstWrite();
    this.lastWrite = folder == null ? 0 : folder.lastWrite();
    this.statement = folder == null ? 0 : Math.max(0, folder.statement());
    this.needsRowCheck = folder != null && snapshot.needsRowCheck(folder);
  }

  Path path() {
    return new Path(URI.create(uri));
  }

  /** Times keep the clock's digits, and days keep their names, in any time zone. */
  Reader open(Configuration conf) throws IOException {
    return OrcFile.createReader(
        path(),
        OrcFile.readerOptions(conf)
            .maxLength(length)
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  /** As in Hive, only a later or the same write to the same bucket can. */
  boolean mayDeleteFrom(DataFile rows) {
    return bucket == rows.bucket && lastWrite >= rows.firstWrite;
  }
}
