package org.hivemerge.spark.lake.iceberg;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.ContentFileUtil;
import org.hivemerge.spark.lake.table.LakeFile;

/** A data file, with the delete files that apply to it. */
final class IcebergFile extends LakeFile {
  final FileScanTask task;

  IcebergFile(FileScanTask task) {
    super(
        new Path(task.file().location()),
        task.file().location(),
        task.spec().partitionToPath(task.file().partition()),
        task.file().fileSizeInBytes(),
        task.deletes().stream()
            .mapToLong(deletes -> ContentFileUtil.isFileScoped(deletes) ? deletes.recordCount() : 1)
            .sum());
    this.task = task;
  }

  static FileScanTask taskOf(LakeFile file) {
    return ((IcebergFile) file).task;
  }

  /** Those that concern no other data file. */
  static List<DeleteFile> ownDeletes(LakeFile file) {
    return taskOf(file).deletes().stream()
        .filter(ContentFileUtil::isFileScoped)
        .collect(Collectors.toList());
  }
}
