package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.hash.HashFilter;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rows.NarrowRow;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.acid.read.Scans;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.acid.types.SparkNames;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Shuffles the narrow rows of the source, the target and the side tables by key, and judges each
 * key.
 */
final class Verdicts {
  /**
   * Beyond that, it would cost the driver more to hold the batch's keys than to shuffle all others.
   */
  private static final int MOST_FILTERED_ROWS = 4_000_000;

  private static final String NARROW = "hive merge row";
  private static final StructType SHUFFLED =
      new StructType()
          .add("high", DataTypes.LongType)
          .add("low", DataTypes.LongType)
          .add("key", DataTypes.BinaryType)
          .add("row", DataTypes.BinaryType);

  final Findings findings = new Findings();

  /** Packed {@link KeyedChange}s. */
  final JavaRDD<byte[]> changes;

  /** For a stack, the text of each extract's time by its order. */
  final SortedMap<String, String> extracts = new TreeMap<>();

  /** Takes the narrow source rows, which are packed {@link KeyedRow}s. */
  Verdicts(Request request, MergeSpec spec, JavaRDD<byte[]> source, Scans scans) {
    Merge merge = spec.merge();
    long rows = source.count();
    boolean isSnapshot = merge.options().isSnapshot();
    if (rows == 0 && !isSnapshot) {
      changes = Frames.context().emptyRDD();
      return;
    }
    KeyFilter keys = isSnapshot || rows > MOST_FILTERED_ROWS ? high -> true : filterOf(source);
    JavaRDD<byte[]> sides =
        source.union(stored(request.spark, spec, scans.of(request.target), keys));
    if (merge.mode().hasSequence() && merge.memory().isUsable()) {
      sides =
          sides.union(
              scans
                  .of(merge.memory().name())
                  .read(
                      RowValues.schemaOf(SideReader.columns(merge)),
                      events -> {
                        SideReader reader = new SideReader(spec.merge());
                        return Iterators.map(events, event -> pack(reader.event(event, keys)));
                      }));
    }
    for (TableName list : merge.erased().lists()) {
      sides =
          sides.union(
              scans
                  .of(list)
                  .read(
                      new StructType().add("digest", DataTypes.StringType),
                      digests ->
                          Iterators.map(
                              digests,
                              digest ->
                                  pack(SideReader.narrow(NarrowRow.Side.ERASED, digest, keys)))));
    }
    SortedMap<String, @Nullable Object> times = extracts(merge, source);
    times.forEach((order, time) -> extracts.put(order, time == null ? "" : PlainCasts.print(time)));
    // A side table's rows have no key but its digest, and so come first.
    Dataset<Row> byKey =
        Frames.of(request.spark, sides.map(Verdicts::shuffled), SHUFFLED)
            .repartition(functions.col("high"))
            .sortWithinPartitions("high", "low", "key");
    JavaRDD<Object> verdicts =
        request.source.keep(
            Frames.rowsOf(byKey)
                .mapPartitions(
                    sorted ->
                        new KeyGroups(
                                spec.merge(), times, Iterators.map(sorted, row -> row.getBinary(3)))
                            .judged()));
    verdicts
        .filter(verdict -> verdict instanceof Findings)
        .collect()
        .forEach(ofTask -> findings.addAll((Findings) ofTask));
    changes = verdicts.filter(verdict -> verdict instanceof byte[]).map(change -> (byte[]) change);
  }

  static JavaRDD<byte[]> narrow(MergeSpec spec, Source.Rows source) {
    SourceLayout layout = source.layout;
    return source.bytes.mapPartitionsWithIndex(
        (task, rows) -> {
          SourceReader reader = new SourceReader(spec.merge(), layout);
          long[] next = {RowAddress.address(task, 0, 0)};
          return Iterators.map(rows, row -> reader.narrow(row, next[0]++).pack());
        },
        false);
  }

  /** Lets through the source's keys and few others. A digest's bits are as good as a hash of it. */
  private static KeyFilter filterOf(JavaRDD<byte[]> source) {
    List<long[]> keys =
        source
            .mapPartitions(
                rows -> {
                  LongStream.Builder highs = LongStream.builder();
                  rows.forEachRemaining(row -> highs.add(KeyedRow.keyIn(row).high));
                  return Collections.singleton(highs.build().toArray()).iterator();
                })
            .collect();
    HashFilter filter = new HashFilter(keys.stream().mapToInt(some -> some.length).sum());
    keys.stream().flatMapToLong(Arrays::stream).forEach(filter::add);
    Broadcast<HashFilter> shared = Frames.context().broadcast(filter);
    return new KeyFilter() {
      private static final long serialVersionUID = 1L;
      private transient @Nullable HashFilter own;

      @Override
      public boolean test(long high) {
        if (own == null) {
          own = shared.value();
        }
        return own.mayHold(high);
      }
    };
  }

  private static JavaRDD<byte[]> stored(
      SparkSession spark, MergeSpec spec, RowScan target, KeyFilter keys) {
    Merge merge = spec.merge();
    StructType columns = RowValues.schemaOf(StoredReader.columns(merge));
    String scope = merge.options().text(Option.SCOPE);
    if (scope == null) {
      return target.read(
          columns,
          rows -> {
            StoredReader reader = new StoredReader(spec.merge());
            return Iterators.map(rows, row -> pack(reader.narrow(row, keys)));
          });
    }
    // The scope sees its columns as a query does, with the metadata by which Spark compares a CHAR.
    int first = columns.fields().length;
    StructType scoped = new StructType().add(NARROW, DataTypes.BinaryType);
    for (StructField field :
        HiveTypes.valuesOf(
                merge.scopeColumns().stream().map(HiveColumn::of).collect(Collectors.toList()))
            .fields()) {
      columns = columns.add(field);
      scoped = scoped.add(field);
    }
    StructField[] fields = columns.fields();
    JavaRDD<InternalRow> rows =
        target.read(
            columns,
            all -> {
              StoredReader reader = new StoredReader(spec.merge());
              return Iterators.<InternalRow>map(
                  all,
                  row -> withColumns(pack(reader.narrow(row, keys)), row.row(), fields, first));
            });
    return Frames.rowsOf(
            Frames.select(
                Frames.of(spark, rows, scoped),
                Collections.singletonList(SparkNames.quoted(NARROW)),
                Option.SCOPE,
                scope))
        .map(
            answer -> {
              KeyedRow narrow = KeyedRow.unpack(answer.getBinary(0));
              narrow.row.covered &= !answer.isNullAt(1) && answer.getBoolean(1);
              return narrow.pack();
            });
  }

  private static @Nullable InternalRow withColumns(
      byte @Nullable [] narrow, InternalRow stored, StructField[] fields, int first) {
    if (narrow == null) {
      return null;
    }
    GenericInternalRow row = new GenericInternalRow(1 + fields.length - first);
    row.update(0, narrow);
    for (int i = first; i < fields.length; i++) {
      row.update(1 + i - first, stored.isNullAt(i) ? null : stored.get(i, fields[i].dataType()));
    }
    return row;
  }

  /** Each key's verdict must know all extracts of a stack, to see where it is missing. */
  private static SortedMap<String, @Nullable Object> extracts(Merge merge, JavaRDD<byte[]> source) {
    SortedMap<String, @Nullable Object> times = new TreeMap<>();
    if (merge.options().isStack()) {
      JavaRDD<byte[]> oneOfEach =
          source
              .mapPartitionsToPair(
                  rows ->
                      Iterators.map(
                          rows,
                          packed -> {
                            NarrowRow<RowAddress> row = KeyedRow.unpack(packed).row;
                            return row.order == null || row.loss != null
                                ? null
                                : new Tuple2<>(row.order, packed);
                          }))
              .reduceByKey((first, second) -> first, 1)
              .values();
      merge.requireFewExtracts(oneOfEach.count());
      oneOfEach.collect().stream()
          .map(packed -> KeyedRow.unpack(packed).row)
          .forEach(row -> times.put(row.order, row.from));
    }
    return times;
  }

  private static InternalRow shuffled(byte[] narrow) {
    RowKey key = KeyedRow.keyIn(narrow);
    return new GenericInternalRow(
        new Object[] {key.high, key.low, CellText.bytesOf(key.cells), narrow});
  }

  private static byte @Nullable [] pack(@Nullable KeyedRow row) {
    return row == null ? null : row.pack();
  }

  private interface KeyFilter extends LongPredicate, Serializable {}
}
