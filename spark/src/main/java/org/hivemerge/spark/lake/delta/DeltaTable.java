package org.hivemerge.spark.lake.delta;

import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.delta.ColumnWithDefaultExprUtils;
import org.apache.spark.sql.delta.DeletionVectorsTableFeature$;
import org.apache.spark.sql.delta.DeltaColumnMapping;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.GeneratedColumn;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.actions.Protocol;
import org.apache.spark.sql.delta.actions.RemoveFile;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.apache.spark.sql.delta.commands.DeletionVectorUtils$;
import org.apache.spark.sql.delta.util.DeltaCommitFileProvider;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.Commit;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Iterators;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;

/** A Delta table, whose versions are those of its log. */
public final class DeltaTable implements LakeTable {
  /** A commit's id is the version of this application's transaction. */
  static final String APPLICATION = "hive-merge";

  private static final String DEFAULT = "CURRENT_DEFAULT";

  private final Option<CatalogTable> entry;
  private final DeltaLog log;
  private final Snapshot snapshot;

  private DeltaTable(DeltaTableV2 table) {
    entry = table.catalogTable();
    log = table.deltaLog();
    snapshot = table.update();
  }

  /** Returns null if the folder holds no log. */
  public static @Nullable LakeTable of(Table loaded) {
    DeltaTable table = new DeltaTable((DeltaTableV2) loaded);
    return table.version() < 0 ? null : table;
  }

  @Override
  public String id() {
    return snapshot.metadata().id();
  }

  @Override
  public Path location() {
    return log.dataPath();
  }

  @Override
  public StructType columns() {
    return CharVarcharUtils.getRawSchema(snapshot.metadata().schema());
  }

  @Override
  public String idOf(StructField column) {
    return DeltaColumnMapping.getPhysicalName(column);
  }

  @Override
  public boolean isPartition(StructField column) {
    return snapshot.metadata().partitionColumns().contains(column.name());
  }

  @Override
  public boolean keepsEmptyText(StructField column) {
    return !isPartition(column);
  }

  @Override
  public @Nullable String defaultOf(StructField column) {
    return column.metadata().contains(DEFAULT) ? column.metadata().getString(DEFAULT) : null;
  }

  @Override
  public Map<String, String> properties() {
    return new HashMap<>(JavaConverters.mapAsJavaMap(snapshot.metadata().configuration()));
  }

  @Override
  public Map<String, String> propertiesOfKind() {
    Map<String, String> kind = new HashMap<>();
    kind.put(TableCatalog.PROP_PROVIDER, "delta");
    kind.compute(
        DeltaConfigs.ENABLE_DELETION_VECTORS_CREATION().key(),
        (name, none) -> properties().get(name));
    return kind;
  }

  @Override
  public long version() {
    return snapshot.version();
  }

  @Override
  public Iterable<Commit> commits() {
    return () -> {
      long[] next = {version()};
      return Iterators.from(() -> next[0] > 0 ? commitOf(next[0]--) : null);
    };
  }

  /** VACUUM deletes the files that were removed longest ago first. */
  @Override
  public long earliestVersion() {
    long earliest = log.history().getEarliestRecreatableCommit();
    for (long version = version(); version > earliest; version--) {
      for (Action action : actionsOf(version).orElse(Collections.emptyList())) {
        if (action instanceof RemoveFile && !isWhole((RemoveFile) action)) {
          return version;
        }
      }
    }
    return earliest;
  }

  @Override
  public @Nullable List<LakeFile> files(long version) {
    if (version == version()) {
      return filesOf(snapshot.allFiles().collectAsList());
    }
    if (version > version() || version < log.history().getEarliestRecreatableCommit()) {
      return null;
    }
    List<AddFile> files =
        log.getSnapshotAt(version, Option.empty(), entry).allFiles().collectAsList();
    return files.stream().allMatch(this::isWhole) ? filesOf(files) : null;
  }

  @Override
  public List<LakeFile> filesOfAnyVersion() {
    Map<String, AddFile> files = new HashMap<>();
    for (RemoveFile file : snapshot.tombstones().collectAsList()) {
      if (file.partitionValues() != null && file.size().isDefined()) {
        files.put(file.path(), withAllRows(file, (Long) file.size().get()));
      }
    }
    for (AddFile file : snapshot.allFiles().collectAsList()) {
      files.put(file.path(), withAllRows(file, file.size()));
    }
    return filesOf(files.values());
  }

  /** The folder metadata is for readers of Iceberg. The files of the change data feed hold rows. */
  @Override
  public Predicate<Path> bookkeepingFiles() {
    String folder = location().toString();
    return file ->
        file.toString().startsWith(folder + "/_delta_log/")
            || file.toString().startsWith(folder + "/metadata/")
            || hasNoRows(file);
  }

  @Override
  public String howToExpire(TableName name) {
    return "VACUUM " + name;
  }

  @Override
  public Dataset<Row> read(List<LakeFile> files) {
    Dataset<Row> plain =
        log.createDataFrame(
            snapshot,
            JavaConverters.asScalaBuffer(
                files.stream().map(DeltaFile::entryOf).collect(Collectors.toList())),
            false,
            Option.empty());
    // Delta shows a row's position only if the table's protocol has deletion vectors.
    HadoopFsRelation stock =
        (HadoopFsRelation) ((LogicalRelation) plain.queryExecution().logical()).relation();
    Protocol withVectors =
        snapshot
            .protocol()
            .merge(
                JavaConverters.asScalaBuffer(
                    Collections.singletonList(
                        Protocol.forTableFeature(DeletionVectorsTableFeature$.MODULE$))));
    Dataset<Row> rows =
        stock
            .sparkSession()
            .baseRelationToDataFrame(
                new HadoopFsRelation(
                    stock.location(),
                    stock.partitionSchema(),
                    stock.dataSchema(),
                    stock.bucketSpec(),
                    log.fileFormat(withVectors, snapshot.metadata()),
                    stock.options(),
                    stock.sparkSession()));
    org.apache.spark.sql.Column source = rows.metadataColumn("_metadata");
    return rows.select(
        functions.col("*"),
        source.getField("file_path").as(FILE),
        source.getField("row_index").as(POSITION));
  }

  @Override
  public Optional<String> obstacle() {
    if (GeneratedColumn.hasGeneratedColumns(columns())
        || ColumnWithDefaultExprUtils.hasIdentityColumn(columns())) {
      return Optional.of(
          "has a column that Delta generates, so a merge could not know a row's values. Fill a plain column from the source instead");
    }
    if ((Boolean) DeltaConfigs.IS_APPEND_ONLY().fromMetaData(snapshot.metadata())) {
      return Optional.of("lets no row change. Unset its property delta.appendOnly");
    }
    if (SQLConf.get().ignoreMissingFiles() || SQLConf.get().ignoreCorruptFiles()) {
      return Optional.of(
          "could lose the rows of a file that Spark passes over. Unset spark.sql.files.ignoreMissingFiles and spark.sql.files.ignoreCorruptFiles");
    }
    return Optional.empty();
  }

  /** A file with a deletion vector must have the number of its rows in the log. */
  @Override
  public boolean hidesRowsIn(LakeFile file) {
    return DeletionVectorUtils$.MODULE$.deletionVectorsWritable(
            snapshot.protocol(), snapshot.metadata())
        && DeltaFile.entryOf(file).numPhysicalRecords().isDefined();
  }

  @Override
  public FileChange change(TableName name) {
    return new DeltaChange(log.startTransaction(entry, Option.apply(snapshot)), name);
  }

  @Override
  public void drop(TableCatalog catalog, Identifier name) {
    catalog.dropTable(name);
  }

  private List<LakeFile> filesOf(Collection<AddFile> entries) {
    return entries.stream().map(file -> new DeltaFile(file, log)).collect(Collectors.toList());
  }

  private static AddFile withAllRows(FileAction file, long bytes) {
    return new AddFile(
        file.path(),
        file.partitionValues(),
        bytes,
        0,
        false,
        null,
        null,
        null,
        Option.empty(),
        Option.empty(),
        Option.empty());
  }

  /** Tells whether the file and its deletion vector are both still there. */
  private boolean isWhole(FileAction file) {
    return exists(file.absolutePath(log))
        && (file.deletionVector() == null
            || !file.deletionVector().isOnDisk()
            || exists(file.deletionVector().absolutePath(location())));
  }

  /** Most of Delta's writes leave such a file, which no version lists. */
  private boolean hasNoRows(Path file) {
    try (ParquetFileReader footer =
        ParquetFileReader.open(HadoopInputFile.fromPath(file, log.newDeltaHadoopConf()))) {
      return footer.getRecordCount() == 0;
    } catch (IOException | RuntimeException unreadable) {
      return false;
    }
  }

  private boolean exists(Path file) {
    try {
      return file.getFileSystem(log.newDeltaHadoopConf()).exists(file);
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    }
  }

  private @Nullable Commit commitOf(long version) {
    List<Action> actions = actionsOf(version).orElse(null);
    if (actions == null) {
      return null;
    }
    long id = 0;
    boolean changesRows = false;
    for (Action action : actions) {
      if (action instanceof SetTransaction
          && ((SetTransaction) action).appId().equals(APPLICATION)) {
        id = ((SetTransaction) action).version();
      }
      changesRows |= action instanceof FileAction && ((FileAction) action).dataChange();
    }
    return new Commit(version, version - 1, id, changesRows);
  }

  /** Empty if the log no longer has them. */
  private Optional<List<Action>> actionsOf(long version) {
    Path file = DeltaCommitFileProvider.apply(snapshot).deltaFile(version);
    return exists(file)
        ? Optional.of(
            JavaConverters.seqAsJavaList(log.store().read(file, log.newDeltaHadoopConf())).stream()
                .map(Action::fromJson)
                .collect(Collectors.toList()))
        : Optional.empty();
  }
}
