package org.hivemerge.spark.lake.iceberg;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.ScanTaskSetManager;
import org.apache.iceberg.spark.SparkReadOptions;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.iceberg.util.TableScanUtil;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.Commit;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg table, whose versions are the sequence numbers of its snapshots. It reads and writes
 * chosen files in the way of Iceberg's own rewrite_data_files.
 */
public final class IcebergTable implements LakeTable {
  static final String COMMIT_ID = "hive-merge.commit-id";

  private static final String MERGE_ON_READ = "merge-on-read";

  /** Iceberg takes any file for a match of a longer IN. */
  private static final int LONGEST_PRUNING_LIST = 200;

  private final BaseTable shared;
  private final TableMetadata metadata;
  private final BaseTable table;
  private final List<String> reads = new ArrayList<>();

  private IcebergTable(BaseTable shared, TableName name) {
    this.shared = shared;
    metadata = shared.operations().refresh();
    table = pinned(name);
  }

  /** Returns null for a branch, a snapshot or a table of metadata. */
  public static @Nullable LakeTable of(Table loaded, TableName name) {
    SparkTable given = (SparkTable) loaded;
    return given.table() instanceof BaseTable
            && given.branch() == null
            && given.snapshotId() == null
        ? new IcebergTable((BaseTable) given.table(), name)
        : null;
  }

  @Override
  public String id() {
    return String.valueOf(metadata.uuid());
  }

  @Override
  public Path location() {
    return new Path(table.location());
  }

  @Override
  public StructType columns() {
    return SparkSchemaUtil.convert(table.schema());
  }

  @Override
  public String idOf(StructField column) {
    return Integer.toString(fieldOf(column).fieldId());
  }

  @Override
  public boolean isPartition(StructField column) {
    return table.spec().identitySourceIds().contains(fieldOf(column).fieldId());
  }

  @Override
  public @Nullable String defaultOf(StructField column) {
    Literal<?> value = fieldOf(column).writeDefaultLiteral();
    return value == null
        ? null
        : functions
            .lit(Transforms.identity().toHumanString(fieldOf(column).type(), value.value()))
            .expr()
            .sql();
  }

  @Override
  public Map<String, String> properties() {
    return table.properties();
  }

  @Override
  public Map<String, String> propertiesOfKind() {
    Map<String, String> kind = new HashMap<>();
    kind.put(TableCatalog.PROP_PROVIDER, "iceberg");
    kind.put(TableProperties.FORMAT_VERSION, Integer.toString(metadata.formatVersion()));
    kind.compute(TableProperties.MERGE_MODE, (mode, none) -> properties().get(mode));
    return kind;
  }

  @Override
  public long version() {
    return table.currentSnapshot() == null ? 0 : table.currentSnapshot().sequenceNumber();
  }

  @Override
  public Iterable<Commit> commits() {
    return () -> Iterators.map(SnapshotUtil.currentAncestors(table).iterator(), this::commitOf);
  }

  @Override
  public long earliestVersion() {
    long earliest = 0;
    for (Commit commit : commits()) {
      earliest = commit.parent == Commit.UNKNOWN ? commit.version : commit.parent;
    }
    return earliest;
  }

  @Override
  public @Nullable List<LakeFile> files(long version) {
    for (Snapshot snapshot : newestFirst()) {
      if (snapshot.sequenceNumber() == version) {
        return listOf(table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()).stream()
            .map(IcebergFile::new)
            .collect(Collectors.toList());
      }
    }
    return version == 0 && earliestVersion() == 0 ? Collections.emptyList() : null;
  }

  @Override
  public Predicate<LakeFile> mayHold(String column, List<@Nullable Object> values) {
    Expression isAny =
        values.contains(null) ? Expressions.isNull(column) : Expressions.alwaysFalse();
    List<Object> present = values.stream().filter(Objects::nonNull).collect(Collectors.toList());
    for (int from = 0; from < present.size(); from += LONGEST_PRUNING_LIST) {
      int to = Math.min(present.size(), from + LONGEST_PRUNING_LIST);
      isAny = Expressions.or(isAny, Expressions.in(column, present.subList(from, to)));
    }
    Set<String> paths =
        listOf(table.newScan().filter(isAny).planFiles()).stream()
            .map(task -> task.file().location())
            .collect(Collectors.toSet());
    return file -> paths.contains(file.path);
  }

  @Override
  public List<LakeFile> filesOfAnyVersion() {
    String schema = SchemaParser.toJson(table.schema());
    Map<String, LakeFile> files = new HashMap<>();
    for (ManifestFile manifest : manifests(snapshot -> snapshot.dataManifests(table.io()))) {
      String spec = PartitionSpecParser.toJson(table.specs().get(manifest.partitionSpecId()));
      for (DataFile file : listOf(ManifestFiles.read(manifest, table.io(), table.specs()))) {
        files.put(
            file.location(),
            new IcebergFile(
                new BaseFileScanTask(
                    file.copyWithoutStats(),
                    new DeleteFile[0],
                    schema,
                    spec,
                    ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()))));
      }
    }
    return new ArrayList<>(files.values());
  }

  /** A file of equality deletes is none, because it holds keys. */
  @Override
  public Predicate<Path> bookkeepingFiles() {
    Set<String> positionDeletes =
        manifests(snapshot -> snapshot.deleteManifests(table.io())).stream()
            .map(manifest -> ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()))
            .flatMap(deletes -> listOf(deletes).stream())
            .filter(deletes -> deletes.content() == FileContent.POSITION_DELETES)
            .map(deletes -> new Path(deletes.location()).getName())
            .collect(Collectors.toSet());
    return file ->
        file.getParent().getName().equals("metadata") || positionDeletes.contains(file.getName());
  }

  @Override
  public String howToExpire(TableName name) {
    String[] catalogAndTable = name.toString().split("\\.", 2);
    return String.format(
        "CALL %s.system.expire_snapshots('%s', TIMESTAMP '%s')",
        catalogAndTable[0],
        catalogAndTable[1],
        Instant.ofEpochMilli(metadata.lastUpdatedMillis() + 1));
  }

  @Override
  public Dataset<Row> read(List<LakeFile> files) {
    String read = UUID.randomUUID().toString();
    reads.add(read);
    ScanTaskSetManager.get()
        .stageTasks(
            table, read, files.stream().map(IcebergFile::taskOf).collect(Collectors.toList()));
    long splitBytes =
        TableScanUtil.adjustSplitSize(
            files.stream().mapToLong(file -> file.bytes).sum(),
            Frames.context().defaultParallelism(),
            metadata.propertyAsLong(
                TableProperties.SPLIT_SIZE, TableProperties.SPLIT_SIZE_DEFAULT));
    Map<String, String> options = new HashMap<>();
    options.put(SparkReadOptions.SCAN_TASK_SET_ID, read);
    options.put(SparkReadOptions.SPLIT_SIZE, Long.toString(splitBytes));
    List<String> columns =
        new ArrayList<>(Arrays.asList("*", "_file AS " + FILE, "_pos AS " + POSITION));
    if (TableUtil.supportsRowLineage(table)) {
      columns.addAll(1, IcebergChange.LINEAGE);
    }
    return Dataset.ofRows(
            SparkSession.active(),
            DataSourceV2Relation.create(
                new SparkTable(table, false),
                scala.Option.empty(),
                scala.Option.empty(),
                new CaseInsensitiveStringMap(options)))
        .selectExpr(columns.toArray(new String[0]));
  }

  @Override
  public JavaRDD<InternalRow> rowsOf(Dataset<Row> chosen) {
    return FilteredScan.rowsOf(chosen);
  }

  @Override
  public Optional<String> obstacle() {
    if (metadata.formatVersion() < 2) {
      return Optional.of(
          "has Iceberg's format 1, which does not number its versions. Set its property format-version to 2");
    }
    if (TypeUtil.find(table.schema(), type -> type.typeId() == Type.TypeID.UUID) != null) {
      return Optional.of(
          "has a UUID, which Spark would read back as another text. Store it as a string");
    }
    if (metadata.propertyAsBoolean(TableProperties.WRITE_AUDIT_PUBLISH_ENABLED, false)
        && Stream.of("spark.wap.id", "spark.wap.branch").anyMatch(SQLConf.get()::contains)) {
      return Optional.of(
          "would be written on its main branch. Unset spark.wap.id and spark.wap.branch");
    }
    return Optional.empty();
  }

  @Override
  public boolean hidesRowsIn(LakeFile file) {
    return MERGE_ON_READ.equalsIgnoreCase(properties().get(TableProperties.MERGE_MODE));
  }

  @Override
  public FileChange change(TableName name) {
    return new IcebergChange(pinned(name), name);
  }

  @Override
  public void drop(TableCatalog catalog, Identifier name) {
    catalog.purgeTable(name);
  }

  @Override
  public void release() {
    reads.forEach(read -> ScanTaskSetManager.get().removeTasks(table, read));
  }

  private BaseTable pinned(TableName name) {
    return new BaseTable(
        new PinnedOperations(shared.operations(), metadata, name),
        shared.name(),
        shared.reporter());
  }

  private Types.NestedField fieldOf(StructField column) {
    return table.schema().asStruct().field(column.name());
  }

  private Commit commitOf(Snapshot snapshot) {
    long parent = 0;
    if (snapshot.parentId() != null) {
      Snapshot kept = table.snapshot(snapshot.parentId());
      parent = kept == null ? Commit.UNKNOWN : kept.sequenceNumber();
    }
    return new Commit(
        snapshot.sequenceNumber(),
        parent,
        Long.parseLong(snapshot.summary().getOrDefault(COMMIT_ID, "0")),
        !DataOperations.REPLACE.equals(snapshot.operation()));
  }

  /** All snapshots from before an upgrade of format 1 have the number 0. */
  private List<Snapshot> newestFirst() {
    List<Snapshot> snapshots = new ArrayList<>();
    SnapshotUtil.currentAncestors(table).forEach(snapshots::add);
    snapshots.addAll(metadata.snapshots());
    return snapshots;
  }

  private Set<ManifestFile> manifests(Function<Snapshot, List<ManifestFile>> of) {
    return metadata.snapshots().stream().map(of).flatMap(List::stream).collect(Collectors.toSet());
  }

  private <T> List<T> listOf(CloseableIterable<T> entries) {
    try (CloseableIterable<T> open = entries) {
      List<T> all = new ArrayList<>();
      open.forEach(all::add);
      return all;
    } catch (IOException e) {
      throw FileErrors.reading(table.location(), e);
    }
  }
}
