package org.hivemerge.spark.lake.iceberg;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.spark.TaskContext;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.store.Frames;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/**
 * Writes, for each data file, all its deleted positions anew: as a deletion vector from format 3
 * on, and before that as a file of position deletes.
 */
final class DeleteFiles {
  private final Table table;
  private final boolean writesVectors;
  private final OutputFileFactory names;

  private DeleteFiles(Table table) {
    this.table = table;
    writesVectors = TableUtil.formatVersion(table) >= 3;
    TaskContext task = TaskContext.get();
    names =
        OutputFileFactory.builderFor(table, task.partitionId(), task.taskAttemptId())
            .format(writesVectors ? FileFormat.PUFFIN : FileFormat.PARQUET)
            .suffix("deletes")
            .build();
  }

  static List<DeleteFile> write(Table table, Map<LakeFile, RoaringBitmap> positions) {
    Table sent = SerializableTable.copyOf(table);
    List<Tuple2<FileScanTask, RoaringBitmap>> work = new ArrayList<>();
    positions.forEach((file, rows) -> work.add(new Tuple2<>(IcebergFile.taskOf(file), rows)));
    return Frames.context()
        .parallelize(work, Math.min(work.size(), Frames.context().defaultParallelism()))
        .mapPartitions(own -> new DeleteFiles(sent).write(own).iterator())
        .collect();
  }

  private List<DeleteFile> write(Iterator<Tuple2<FileScanTask, RoaringBitmap>> work)
      throws IOException {
    List<DeleteFile> written = new ArrayList<>();
    DVFileWriter vectors = new BaseDVFileWriter(names, path -> null);
    while (work.hasNext()) {
      Tuple2<FileScanTask, RoaringBitmap> next = work.next();
      FileScanTask file = next._1();
      RoaringBitmap positions = RoaringBitmap.or(next._2(), deletedBefore(file));
      if (writesVectors) {
        for (int position : positions) {
          vectors.delete(file.file().location(), position, file.spec(), file.partition());
        }
      } else {
        written.add(positionFile(file, positions));
      }
    }
    vectors.close();
    written.addAll(vectors.result().deleteFiles());
    return written;
  }

  private RoaringBitmap deletedBefore(FileScanTask file) {
    RoaringBitmap positions = new RoaringBitmap();
    List<DeleteFile> deletes = new ArrayList<>(file.deletes());
    deletes.removeIf(each -> each.content() != FileContent.POSITION_DELETES);
    if (!deletes.isEmpty()) {
      new BaseDeleteLoader(EncryptingFileIO.combine(table.io(), table.encryption())::newInputFile)
          .loadPositionDeletes(deletes, file.file().location())
          .forEach(position -> positions.add(Math.toIntExact(position)));
    }
    return positions;
  }

  private DeleteFile positionFile(FileScanTask file, RoaringBitmap positions) throws IOException {
    EncryptedOutputFile output =
        file.spec().isPartitioned()
            ? names.newOutputFile(file.spec(), file.partition())
            : names.newOutputFile();
    PositionDeleteWriter<Void> writer =
        Parquet.writeDeletes(output)
            .setAll(table.properties())
            .metricsConfig(fullBounds())
            .withSpec(file.spec())
            .withPartition(file.partition())
            .withKeyMetadata(output.keyMetadata())
            .buildPositionWriter();
    try (PositionDeleteWriter<Void> open = writer) {
      PositionDelete<Void> delete = PositionDelete.create();
      for (int position : positions) {
        open.write(delete.set(file.file().location(), position));
      }
    }
    return writer.toDeleteFile();
  }

  /** Only by the whole path does Iceberg know that the deletes concern one data file. */
  @SuppressWarnings("deprecation") // Each release has another method in its place.
  private static MetricsConfig fullBounds() {
    return MetricsConfig.fromProperties(
        Collections.singletonMap(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"));
  }
}
