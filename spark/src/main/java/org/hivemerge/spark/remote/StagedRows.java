package org.hivemerge.spark.remote;

import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.Literals;
import org.hivemerge.ledger.files.FolderOwners;
import org.hivemerge.ledger.files.ObjectStores;
import org.hivemerge.spark.acid.files.TaskFolder;
import org.hivemerge.spark.acid.orc.BucketWriter;
import org.hivemerge.spark.acid.orc.BucketWriters;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.values.ValueType;

/** A DataFrame as ORC files, in a folder that only its user and HiveServer2 can read. */
final class StagedRows implements AutoCloseable {
  private static final String PREFIX = "hive-merge-rows-";
  private static final FsPermission PRIVATE = new FsPermission((short) 0700);

  /** The folder of a killed driver is deleted by the user's first job after this time. */
  private static final Duration LONGEST_JOB = Duration.ofDays(2);

  private final Configuration conf;
  private final FileSystem files;
  private final Path folder;

  /** Takes the folder in which to make its own. */
  StagedRows(Path parent, Configuration conf) throws IOException {
    this.conf = conf;
    files = parent.getFileSystem(conf);
    folder = files.makeQualified(new Path(parent, PREFIX + UUID.randomUUID()));
  }

  /**
   * Returns the statement that shows the files as a table.
   *
   * @param reader the user as whom the server reads files
   */
  String write(Source source, TableName table, String reader) throws IOException {
    files.mkdirs(folder, PRIVATE);
    FileStatus made = files.getFileStatus(folder);
    if (!ObjectStores.hold(folder)) {
      keepToOwnerAnd(reader, made);
    }
    deleteOld(made);
    TaskFolder.open(folder, conf);

    ArrayList<Column> columns = new ArrayList<>(source.columns());
    Dataset<Row> rows = source.whole();
    StructType types = rows.schema();
    ZoneId zone = DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone());
    Broadcast<SerializableConfiguration> shared =
        Frames.context().broadcast(new SerializableConfiguration(conf));
    Path into = folder;
    Frames.rowsOf(rows)
        .foreachPartition(
            own -> writeFile(own, columns, types, zone, into, shared.value().value()));
    return String.format(
        "CREATE TEMPORARY EXTERNAL TABLE %s (%s) STORED AS ORC LOCATION %s",
        Names.quoted(table),
        columns.stream()
            .map(column -> Names.quoted(column.name()) + " " + column.type())
            .collect(Collectors.joining(", ")),
        Literals.quoted(folder.toString()));
  }

  @Override
  public void close() {
    TaskFolder.close(folder, conf);
  }

  private void keepToOwnerAnd(String reader, FileStatus made) throws IOException {
    if (made.hasAcl()) {
      files.removeAcl(folder);
    }
    files.setPermission(folder, PRIVATE);
    if (!reader.equals(made.getOwner())
        && !FolderOwners.grant(files, made, Collections.singleton(reader), FsAction.READ_EXECUTE)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          "HiveServer2 reads files as "
              + reader
              + ", and the file system of "
              + folder.getParent()
              + " has no ACLs by which to let only that user in. Turn dfs.namenode.acls.enabled on, or set the option staging to another folder.");
    }
  }

  private void deleteOld(FileStatus own) throws IOException {
    for (FileStatus other :
        files.listStatus(folder.getParent(), path -> path.getName().startsWith(PREFIX))) {
      if (other.getOwner().equals(own.getOwner())
          && TaskFolder.wasOpenedBefore(
              other.getPath(), own.getModificationTime() - LONGEST_JOB.toMillis(), conf)) {
        TaskFolder.delete(other.getPath(), conf);
      }
    }
  }

  /** Of a task's attempts, only one gets the name that Hive reads. */
  private static void writeFile(
      Iterator<InternalRow> rows,
      List<Column> columns,
      StructType types,
      ZoneId zone,
      Path folder,
      Configuration conf) {
    if (!rows.hasNext()) {
      return;
    }
    ValueType[] given = new ValueType[columns.size()];
    Arrays.setAll(given, i -> ValueType.of(columns.get(i), types.fields()[i].dataType(), zone));
    ValueType[] exact = columns.stream().map(ValueType::of).toArray(ValueType[]::new);
    GenericInternalRow values = new GenericInternalRow(given.length);
    Path draft = new Path(folder, "_" + TaskContext.get().taskAttemptId());
    Path file = new Path(folder, "part-" + TaskContext.get().partitionId());
    try {
      try (BucketWriter writer = new BucketWriters(columns, conf).open(draft)) {
        while (rows.hasNext()) {
          InternalRow row = rows.next();
          for (int i = 0; i < given.length; i++) {
            Object value = given[i].get(row, i);
            values.update(
                i, value == null ? null : exact[i].adopt(value, given[i], checkedByWriter -> {}));
          }
          writer.insert(0, values);
        }
      }
      FileSystem fs = folder.getFileSystem(conf);
      if (!fs.exists(file) && !fs.rename(draft, file) && !fs.exists(file)) {
        throw new IOException("The file system did not rename " + draft);
      }
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    } finally {
      TaskFolder.deleteIfAbandoned(folder, conf);
    }
  }
}
