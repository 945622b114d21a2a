package org.hivemerge.spark.jobs;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.values.Cleaning;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.Scans;
import org.hivemerge.spark.values.SparkNames;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/**
 * A DataFrame as a merge's source. Columns of files or of a snapshot are read anew for each pass.
 * Any other rows are computed once, and kept on the executors' disks.
 */
public final class Source {
  /** Null if the job has no source. */
  final @Nullable TableName name;

  private final StructType schema;
  private final Supplier<Dataset<Row>> frame;
  private final LogicalPlan plan;
  private final List<JavaRDD<?>> kept = new ArrayList<>();
  private boolean wasRead;

  private Source(@Nullable TableName name, Dataset<Row> given, Supplier<Dataset<Row>> frame) {
    this.name = name;
    schema = CharVarcharUtils.getRawSchema(given.schema());
    this.frame = frame;
    plan = given.queryExecution().analyzed();
  }

  public static Source of(Dataset<Row> batch) {
    return named(TableName.UNNAMED, batch);
  }

  public static Source named(TableName name, Dataset<Row> rows) {
    if (rows.isStreaming()) {
      throw Option.SOURCE.refuse(
          "is a stream. Take its micro-batches in foreachBatch, or write it with format(\"hive-merge\").");
    }
    return new Source(name, rows, () -> rows);
  }

  public static Source none(SparkSession spark) {
    return new Source(null, spark.emptyDataFrame(), spark::emptyDataFrame);
  }

  /** A stream's DataFrame has been planned already, and allows no further steps. */
  public static Source ofMicroBatch(SparkSession spark, Dataset<Row> batch) {
    return new Source(
        TableName.UNNAMED, batch, () -> Frames.of(spark, Frames.rowsOf(batch), batch.schema()));
  }

  /** Tells whether a job has failed because its kept rows are gone. */
  static boolean wasLost(Exception failure) {
    return failure instanceof SparkException
        && String.valueOf(failure.getMessage()).contains("Checkpoint block");
  }

  public boolean isNone() {
    return name == null;
  }

  /** The columns in types that Hive has. Any other becomes text. */
  public List<Column> columns() {
    return schema(TableName.UNNAMED, null).columns().stream()
        .map(
            column ->
                column.type().kind() == ColumnType.Kind.VOID || isForeign(column)
                    ? new Column(column.name(), ColumnType.STRING)
                    : column)
        .collect(Collectors.toList());
  }

  /** The rows with those columns. */
  public Dataset<Row> whole() {
    return frame
        .get()
        .selectExpr(
            columns().stream()
                .map(
                    column ->
                        String.format(
                            column.type().equals(ColumnType.STRING) ? "CAST(%s AS STRING)" : "%s",
                            SparkNames.quoted(fieldOf(column).name())))
                .toArray(String[]::new));
  }

  LogicalPlan plan() {
    return plan;
  }

  /** The columns in Hive's types. */
  TableSchema schema(TableName table, @Nullable TableSchema target) {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (StructField field : schema.fields()) {
      Column column = new Column(field.name(), typeOf(field, target));
      if (columns.put(column.name(), column) != null) {
        throw Refusal.of(
            ErrorCode.MERGE_SCHEMA_MISMATCH,
            table + " has two columns named " + column + ". Drop or rename one.");
      }
    }
    return new TableSchema(
        table, TableSchema.Kind.VIEW, new ArrayList<>(columns.values()), new HashMap<>(), 0);
  }

  /** Empty if the source has no such column. */
  Optional<StructField> asNewColumn(Column column) {
    return find(column)
        .map(
            field ->
                DataTypes.createStructField(
                    field.name(), field.dataType(), true, field.metadata()));
  }

  /** Takes the columns that are wanted, and the predicates whose answers are to follow them. */
  SourceRows read(
      JobSession session, List<Column> columns, Cleaning cleaning, Map<Option, String> markers) {
    Request request = session.request;
    wasRead = true;
    List<String> names =
        columns.stream()
            .map(column -> SparkNames.quoted(fieldOf(column).name()))
            .collect(Collectors.toList());
    Dataset<Row> rows = frame.get();
    if (cleaning.changesText()) {
      rows =
          cleaned(request.spark, rows.selectExpr(names.toArray(new String[0])), columns, cleaning);
    }
    List<Column> given = new ArrayList<>(columns);
    for (int i = 0; i < given.size(); i++) {
      boolean isCleaned =
          cleaning.changesText() && given.get(i).type().kind() == ColumnType.Kind.TEXT;
      if (isCleaned || isForeign(given.get(i))) {
        names.set(i, "CAST(" + names.get(i) + " AS STRING)");
        given.set(i, new Column(given.get(i).name(), ColumnType.STRING));
      }
    }
    rows = selected(rows, names, markers);
    ZoneId zone =
        DateTimeUtils.getZoneId(request.spark.sessionState().conf().sessionLocalTimeZone());
    SourceLayout layout =
        new SourceLayout(
            given,
            markers.keySet(),
            rows.schema(),
            zone,
            session.catalog(),
            request.store.printsScale());
    Optional<JavaRDD<?>> scan = Scans.repeatable(rows);
    return new SourceRows(scan.isPresent() ? scan.get() : computedOnce(rows), layout);
  }

  /** A stream's state must move on even in a micro-batch that is skipped. */
  void runUnlessRead() {
    if (!wasRead) {
      Frames.rowsOf(frame.get()).count();
    }
  }

  /** Keeps what is derived from the rows, until the merge ends. */
  <T> JavaRDD<T> keep(JavaRDD<T> derived) {
    kept.add(derived);
    return derived.persist(StorageLevel.DISK_ONLY());
  }

  /** An RDD's own unpersist would warn of each checkpoint that it drops. */
  void release() {
    kept.forEach(rows -> rows.context().unpersistRDD(rows.id(), false));
  }

  private JavaRDD<InternalRow> computedOnce(Dataset<Row> rows) {
    StructType types = rows.schema();
    JavaRDD<byte[]> bytes =
        keep(Frames.rowsOf(rows).mapPartitions(each -> Iterators.map(each, Frames.packer(types))));
    // If an executor is lost, the attempt then fails instead of mixing two answers of the source.
    bytes.rdd().localCheckpoint();
    return bytes.mapPartitions(each -> Frames.unpacked(each, types));
  }

  /** The predicates are added one at a time, so that a refusal names the right option. */
  private static Dataset<Row> selected(
      Dataset<Row> rows, List<String> columns, Map<Option, String> markers) {
    List<String> earlier = new ArrayList<>(columns);
    Dataset<Row> marked = null;
    for (Map.Entry<Option, String> marker : markers.entrySet()) {
      marked = Frames.select(rows, earlier, marker.getKey(), marker.getValue());
      earlier.add("(" + marker.getValue() + ")");
    }
    return marked == null ? rows.selectExpr(columns.toArray(new String[0])) : marked;
  }

  private static Dataset<Row> cleaned(
      SparkSession spark, Dataset<Row> rows, List<Column> columns, Cleaning cleaning) {
    DataType[] types =
        Arrays.stream(rows.schema().fields()).map(StructField::dataType).toArray(DataType[]::new);
    ColumnType[] hiveTypes = columns.stream().map(Column::type).toArray(ColumnType[]::new);
    JavaRDD<InternalRow> clean =
        Frames.rowsOf(rows)
            .map(
                row -> {
                  GenericInternalRow values = new GenericInternalRow(types.length);
                  for (int i = 0; i < types.length; i++) {
                    Object value = row.isNullAt(i) ? null : row.get(i, types[i]);
                    if (value instanceof UTF8String) {
                      value =
                          UTF8String.fromString(
                              cleaning.apply(
                                  (hiveTypes[i].isPadded()
                                          ? ((UTF8String) value).trimRight()
                                          : value)
                                      .toString()));
                    }
                    values.update(i, value);
                  }
                  return values;
                });
    StructField[] plain =
        Arrays.stream(rows.schema().fields())
            .map(field -> DataTypes.createStructField(field.name(), field.dataType(), true))
            .toArray(StructField[]::new);
    return Frames.of(spark, clean, new StructType(plain));
  }

  private StructField fieldOf(Column column) {
    return find(column).get();
  }

  private Optional<StructField> find(Column column) {
    return Arrays.stream(schema.fields())
        .filter(field -> field.name().toLowerCase(Locale.ROOT).equals(column.name()))
        .findFirst();
  }

  /** Only a predicate can read a column of a type that Hive lacks. */
  private boolean isForeign(Column column) {
    return column.type().kind() == ColumnType.Kind.OTHER
        && !hiveTypeOf(fieldOf(column)).isPresent();
  }

  private static ColumnType typeOf(StructField field, @Nullable TableSchema target) {
    Column stored = target == null ? null : target.column(field.name().toLowerCase(Locale.ROOT));
    Optional<String> type = hiveTypeOf(field);
    // Spark has no unions, and its expressions drop the lengths of nested texts.
    if (stored != null
        && stored.type().kind() == ColumnType.Kind.OTHER
        && type.equals(
            Optional.of(SparkTypes.hiveTypeOf(SparkTypes.valueTypeOf(stored), field.name())))) {
      return stored.type();
    }
    return ColumnType.parse(type.orElse(field.dataType().catalogString()));
  }

  private static Optional<String> hiveTypeOf(StructField field) {
    try {
      return Optional.of(SparkTypes.hiveTypeOf(field.dataType(), field.name()));
    } catch (Refusal foreign) {
      // A collation makes no difference to the text itself.
      return field.dataType() instanceof StringType ? Optional.of("string") : Optional.empty();
    }
  }
}
