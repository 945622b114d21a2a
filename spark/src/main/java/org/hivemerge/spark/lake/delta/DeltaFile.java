package org.hivemerge.spark.lake.delta;

import java.util.stream.Collectors;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.actions.AddFile;
import org.hivemerge.spark.lake.table.LakeFile;
import scala.collection.JavaConverters;

/** A data file, with its deletion vector. */
final class DeltaFile extends LakeFile {
  private final AddFile entry;

  DeltaFile(AddFile entry, DeltaLog log) {
    super(
        entry.absolutePath(log),
        SparkPath.fromPath(entry.absolutePath(log)).urlEncoded(),
        JavaConverters.mapAsJavaMap(entry.partitionValues()).entrySet().stream()
            .map(Object::toString)
            .sorted()
            .collect(Collectors.joining("/")),
        entry.size(),
        entry.numDeletedRecords());
    this.entry = entry;
  }

  static AddFile entryOf(LakeFile file) {
    return ((DeltaFile) file).entry;
  }
}
