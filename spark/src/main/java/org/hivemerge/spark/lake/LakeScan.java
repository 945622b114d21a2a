package org.hivemerge.spark.lake;

import java.io.Reader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.store.Transaction;
import org.hivemerge.spark.values.SparkNames;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/**
 * Some files of a table. A row's address names its file and its position, whichever task reads it.
 */
final class LakeScan implements TableScan {
  private static final long FETCHED_ROWS_PER_TASK = 50_000;

  private final LakeTable table;
  private final List<LakeFile> files;

  LakeScan(LakeTable table, List<LakeFile> files) {
    this.table = table;
    this.files = files;
  }

  @Override
  public <T> JavaRDD<T> read(StructType columns, Reader<T> reader) {
    return files.isEmpty() ? Frames.context().emptyRDD() : read(table.read(files), columns, reader);
  }

  /** The same for some of the rows that {@link LakeTable#read} has given for its files. */
  <T> JavaRDD<T> read(Dataset<Row> chosen, StructType columns, Reader<T> reader) {
    Dataset<Row> rows = select(chosen, columns);
    Layout layout = layoutOf(rows, columns);
    return table.rowsOf(rows).mapPartitions(own -> reader.over(new Cursor(layout, own)));
  }

  /** Only the files with a wanted row are read, and only those rows are shuffled. */
  @Override
  public <T> JavaRDD<T> fetch(
      StructType columns, JavaPairRDD<Long, byte[]> requests, Fetcher<T> fetcher) {
    RowSet addresses = RowSet.shared();
    requests.keys().foreach(addresses::add);
    Map<LakeFile, RoaringBitmap> wanted = addresses.in(files);
    if (wanted.isEmpty()) {
      return Frames.context().emptyRDD();
    }
    Dataset<Row> rows =
        select(table.read(new ArrayList<>(wanted.keySet())).filter(RowSet.holds(wanted)), columns);
    Layout layout = layoutOf(rows, columns);
    JavaPairRDD<Long, byte[]> found =
        table.rowsOf(rows).mapPartitionsToPair(own -> new Cursor(layout, own).packed());
    Partitioner tasks =
        new HashPartitioner(
            (int) Math.min(found.getNumPartitions(), 1 + addresses.size() / FETCHED_ROWS_PER_TASK));
    return found
        .repartitionAndSortWithinPartitions(tasks)
        .values()
        .zipPartitions(
            requests.repartitionAndSortWithinPartitions(tasks).values(),
            (packed, own) ->
                fetcher.from(new Cursor(layout, Frames.unpacked(packed, layout.stored)), own));
  }

  /** The files that hold a row which passes the test. */
  List<LakeFile> filesHolding(StructType columns, Transaction.RowTest test) {
    RowSet found = RowSet.shared();
    read(
            columns,
            rows -> {
              Predicate<InternalRow> passes = test.inTask();
              return Iterators.map(
                  rows, row -> passes.test(row.row()) ? row.place().address : null);
            })
        .foreach(found::add);
    return new ArrayList<>(found.in(files).keySet());
  }

  private Dataset<Row> select(Dataset<Row> rows, StructType columns) {
    return rows.selectExpr(
        Stream.concat(
                fieldsOf(columns).map(StructField::name),
                Stream.of(LakeTable.FILE, LakeTable.POSITION))
            .map(SparkNames::quoted)
            .toArray(String[]::new));
  }

  private Stream<StructField> fieldsOf(StructType columns) {
    Map<String, StructField> stored = new HashMap<>();
    for (StructField field : table.columns().fields()) {
      stored.put(field.name().toLowerCase(Locale.ROOT), field);
    }
    return Stream.of(columns.fieldNames())
        .map(name -> Objects.requireNonNull(stored.get(name), name));
  }

  private Layout layoutOf(Dataset<Row> rows, StructType columns) {
    Map<String, Integer> places = new HashMap<>();
    files.forEach(file -> places.put(file.path, places.size()));
    return new Layout(
        fieldsOf(columns).map(SparkTypes::columnOf).collect(Collectors.toList()),
        rows.schema(),
        columns,
        Frames.context().broadcast(places));
  }

  /** What a task needs to know of the rows that it reads. */
  private static final class Layout implements Serializable {
    private static final long serialVersionUID = 1L;

    final ArrayList<Column> columns;
    final StructType stored;
    final StructType wanted;
    final Broadcast<Map<String, Integer>> files;

    Layout(
        List<Column> columns,
        StructType stored,
        StructType wanted,
        Broadcast<Map<String, Integer>> files) {
      this.columns = new ArrayList<>(columns);
      this.stored = stored;
      this.wanted = wanted;
      this.files = files;
    }
  }

  private static final class Cursor implements RowCursor {
    private final Layout layout;
    private final Iterator<InternalRow> rows;
    private final RowConversion conversion;
    private InternalRow stored = InternalRow.empty();
    private @Nullable InternalRow converted;
    private UTF8String path = UTF8String.EMPTY_UTF8;
    private int file = -1;

    Cursor(Layout layout, Iterator<InternalRow> rows) {
      this.layout = layout;
      this.rows = rows;
      conversion = new RowConversion(layout.columns, layout.stored, layout.wanted);
    }

    @Override
    public boolean next() {
      if (!rows.hasNext()) {
        return false;
      }
      stored = rows.next();
      converted = null;
      return true;
    }

    @Override
    public void moveTo(RowAddress place) {
      while (stored.numFields() == 0 || address() != place.address) {
        if (!next()) {
          throw new IllegalStateException("The table lacks a row that it had at the same version");
        }
      }
    }

    @Override
    public InternalRow row() {
      if (converted == null) {
        converted = conversion.apply(stored);
      }
      return converted;
    }

    @Override
    public RowAddress place() {
      long address = address();
      return new RowAddress(address, ByteBuffer.allocate(Long.BYTES).putLong(address).array());
    }

    Iterator<Tuple2<Long, byte[]>> packed() {
      Function<InternalRow, byte[]> bytes = Frames.packer(layout.stored);
      return Iterators.from(() -> next() ? new Tuple2<>(address(), bytes.apply(stored)) : null);
    }

    private long address() {
      UTF8String now = stored.getUTF8String(layout.columns.size());
      if (!now.equals(path)) {
        path = now.copy();
        file = Objects.requireNonNull(layout.files.value().get(path.toString()), path::toString);
      }
      return RowSet.address(file, stored.getLong(layout.columns.size() + 1));
    }
  }
}
