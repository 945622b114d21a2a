package org.hivemerge.spark.lake;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.CopiedPartition;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.values.SparkNames;
import org.hivemerge.spark.values.SparkTypes;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/** Compares the rows of a copy with those of its original, and finds some of them there. */
final class CopyRows {
  private static final String SKETCH = "_hive_merge_sketch";
  private static final int MOST_PRUNING_VALUES = 2000;
  private static final List<DataType> PRUNING_TYPES =
      Arrays.asList(
          DataTypes.IntegerType, DataTypes.LongType, DataTypes.StringType, DataTypes.DateType);

  private final TableState copy;
  private final CopyColumns columns;

  CopyRows(TableState copy, CopyColumns columns) {
    this.copy = copy;
    this.columns = columns;
  }

  /** The numbers of rows and the sums of their hashes, by the names of their partitions. */
  static Map<String, List<Long>> totalsOf(Dataset<Row> rows, CopyColumns columns) {
    StructType types = columns.types;
    Map<String, Tuple2<Long, Long>> sums =
        Frames.rowsOf(rows.select(functions.col("*"), columns.partitionName()))
            .mapPartitionsToPair(
                own -> {
                  Function<InternalRow, RowEncoder> hashes = hashesOf(types);
                  return Iterators.map(
                      own,
                      row ->
                          new Tuple2<>(
                              row.getUTF8String(types.length()).toString(),
                              new Tuple2<>(1L, hashes.apply(row).hash64())));
                })
            .reduceByKeyLocally(
                (one, other) -> new Tuple2<>(one._1() + other._1(), one._2() + other._2()));
    Map<String, List<Long>> totals = new HashMap<>();
    sums.forEach((partition, sum) -> totals.put(partition, Arrays.asList(sum._1(), sum._2())));
    return totals;
  }

  /** Takes the original's {@link #totalsOf}. */
  List<CopiedPartition> compareWith(Map<String, List<Long>> original) {
    Map<String, List<Long>> copied =
        copy.files().isEmpty()
            ? Collections.emptyMap()
            : totalsOf(columns.in(copy.table.read(copy.files())), columns);
    return compare(copy.name, original, copied);
  }

  static List<CopiedPartition> compare(
      TableName copy, Map<String, List<Long>> original, Map<String, List<Long>> copied) {
    Set<String> partitions = new TreeSet<>(original.keySet());
    partitions.addAll(copied.keySet());
    if (partitions.isEmpty()) {
      partitions.add("");
    }
    List<Long> none = Arrays.asList(0L, 0L);
    List<CopiedPartition> compared = new ArrayList<>();
    for (String partition : partitions) {
      List<Long> there = original.getOrDefault(partition, none);
      List<Long> here = copied.getOrDefault(partition, none);
      compared.add(
          new CopiedPartition(copy, partition, there.get(0), here.get(0), there.equals(here)));
    }
    return compared;
  }

  /** Those with a row that meets the condition. */
  List<LakeFile> filesWhere(org.apache.spark.sql.Column condition) {
    Set<String> paths =
        copy
            .table
            .read(copy.files())
            .filter(condition)
            .select(LakeTable.FILE)
            .distinct()
            .collectAsList()
            .stream()
            .map(row -> row.getString(0))
            .collect(Collectors.toSet());
    return copy.files().stream()
        .filter(file -> paths.contains(file.path))
        .collect(Collectors.toList());
  }

  /**
   * Finds one row of the copy for each of these. A few columns pick the candidates, and only their
   * files are read whole.
   *
   * @param telling the columns that tell most rows apart
   * @return null if the copy lacks one
   */
  @Nullable RowSet find(Dataset<Row> rows, List<String> telling) {
    StructType types = columns.types;
    long wanted = rows.count();
    RowSet found = RowSet.shared();
    if (wanted == 0) {
      return found;
    }
    List<LakeFile> files = filesThatMayHold(rows, telling);
    if (files.isEmpty()) {
      return null;
    }
    org.apache.spark.sql.Column sketch =
        telling.isEmpty()
            ? functions.lit(0)
            : functions.xxhash64(
                telling.stream()
                    .map(name -> functions.col(SparkNames.quoted(name)))
                    .toArray(org.apache.spark.sql.Column[]::new));
    Dataset<Row> sought = rows.select(sketch.as(SKETCH));
    RowSet candidates = RowSet.shared();
    copy.scan(copy.files())
        .read(
            copy.table.read(files).join(sought, sketch.equalTo(sought.col(SKETCH)), "left_semi"),
            new StructType(),
            cursor -> Iterators.map(cursor, row -> row.place().address))
        .foreach(candidates::add);
    Map<LakeFile, RoaringBitmap> near = candidates.in(copy.files());
    if (near.isEmpty()) {
      return null;
    }
    JavaRDD<Tuple2<String, Long>> stored =
        copy.scan(copy.files())
            .read(
                copy.table.read(new ArrayList<>(near.keySet())).filter(RowSet.holds(near)),
                types,
                cursor -> {
                  Function<InternalRow, RowEncoder> hashes = hashesOf(types);
                  return Iterators.map(
                      cursor,
                      row -> new Tuple2<>(hashes.apply(row.row()).hash128(), row.place().address));
                });
    JavaPairRDD<String, Long> times =
        Frames.rowsOf(rows)
            .mapPartitionsToPair(
                own -> {
                  Function<InternalRow, RowEncoder> hashes = hashesOf(types);
                  return Iterators.map(own, row -> new Tuple2<>(hashes.apply(row).hash128(), 1L));
                })
            .reduceByKey(Long::sum);
    JavaPairRDD.fromJavaRDD(stored)
        .groupByKey()
        .join(times)
        .values()
        // A task that runs again must choose the same ones among equal rows.
        .foreach(
            equal ->
                StreamSupport.stream(equal._1().spliterator(), false)
                    .sorted()
                    .limit(equal._2())
                    .forEach(found::add));
    return found.size() == wanted ? found : null;
  }

  private List<LakeFile> filesThatMayHold(Dataset<Row> rows, List<String> telling) {
    List<LakeFile> files = new ArrayList<>(copy.files());
    for (StructField column : columns.types.fields()) {
      String name = column.name();
      if (files.size() > 1
          && PRUNING_TYPES.contains(column.dataType())
          && (telling.contains(name) || columns.partitions.contains(name))) {
        org.apache.spark.sql.Column value = functions.col(SparkNames.quoted(name));
        List<@Nullable Object> values = new ArrayList<>();
        rows.select(
                column.dataType().equals(DataTypes.DateType) ? functions.unix_date(value) : value)
            .distinct()
            .takeAsList(MOST_PRUNING_VALUES + 1)
            .forEach(row -> values.add(row.get(0)));
        if (values.size() <= MOST_PRUNING_VALUES) {
          files.removeIf(copy.table.mayHold(name, values).negate());
        }
      }
    }
    return files;
  }

  private static Function<InternalRow, RowEncoder> hashesOf(StructType columns) {
    ValueType[] types =
        Stream.of(columns.fields())
            .map(
                field -> ValueType.of(SparkTypes.columnOf(field), field.dataType(), ZoneOffset.UTC))
            .toArray(ValueType[]::new);
    RowEncoder encoder = new RowEncoder();
    return row -> {
      encoder.startRow();
      for (int i = 0; i < types.length; i++) {
        types[i].hash(row, i, encoder);
      }
      return encoder;
    };
  }
}
