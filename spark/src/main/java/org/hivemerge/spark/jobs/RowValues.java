package org.hivemerge.spark.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.core.values.PlainValues;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row after another, in a table's types. Each is read from one of Spark's rows
 * when it is needed, or has been set, or is NULL.
 */
final class RowValues {
  private static final int SET = -1;

  private final Map<Column, Integer> positions = new HashMap<>();
  private final IdentityHashMap<List<Column>, int[]> positionsOfLists = new IdentityHashMap<>();
  private final ValueType[] types;
  private final int[] ordinals;
  private final GenericInternalRow set;
  private final List<Column> key;
  private final List<Column> sortedKey;
  private final RowEncoder encoder = new RowEncoder();
  private InternalRow row = new GenericInternalRow(0);

  RowValues(TableSchema table, Key key) {
    List<Column> columns = table.columns();
    columns.forEach(column -> positions.put(column, positions.size()));
    types = columns.stream().map(ValueType::of).toArray(ValueType[]::new);
    ordinals = new int[types.length];
    Arrays.fill(ordinals, SET);
    set = new GenericInternalRow(types.length);
    this.key = key.columns();
    sortedKey = key.sorted();
  }

  /** What a scan must give for these columns. */
  static StructType schemaOf(Collection<Column> columns) {
    return new StructType(
        columns.stream()
            .map(
                column ->
                    DataTypes.createStructField(
                        column.name(), ValueType.of(column).sparkType(), true))
            .toArray(StructField[]::new));
  }

  /** For rows that start with these columns. */
  RowValues reading(List<Column> columns) {
    for (int i = 0; i < columns.size(); i++) {
      readAt(columns.get(i), i);
    }
    return this;
  }

  RowValues turnTo(InternalRow next) {
    row = next;
    return this;
  }

  /** The row hash of these columns. The list must be the same object for each row. */
  long hash(List<Column> columns) {
    encoder.startRow();
    return encode(columns).hash64();
  }

  RowKey key() {
    return keyIf(high -> true).get();
  }

  /** The key without its cells. */
  RowKey digest() {
    encoder.startRow();
    long[] lowThenHigh = encode(sortedKey).halvesOfHash128();
    return new RowKey(lowThenHigh[1], lowThenHigh[0], "");
  }

  /** Spares a key's cells if the high half of its digest rules the row out. */
  Optional<RowKey> keyIf(LongPredicate isWanted) {
    RowKey digest = digest();
    return isWanted.test(digest.high)
        ? Optional.of(new RowKey(digest.high, digest.low, cells(key).toString()))
        : Optional.empty();
  }

  boolean hasUnfitKey() {
    for (Column column : key) {
      Object value = get(column);
      if (value == null
          || (column.type().kind() == ColumnType.Kind.FLOATING
              && PlainValues.isUnfitForKey(((Number) value).doubleValue()))) {
        return true;
      }
    }
    return false;
  }

  /** Deletes of one key are all alike, whatever their other columns hold. */
  long hashOfDelete() {
    encoder.startRow();
    byte[] word = "delete".getBytes(UTF_8);
    encoder.putText(word, word.length);
    return encode(sortedKey).hash64();
  }

  Cells cells(List<Column> columns) {
    List<String> cells = new ArrayList<>(columns.size());
    columns.forEach(column -> cells.add(cell(column)));
    return new Cells(cells);
  }

  Cells carried(Carried carried, Predicate<Column> isOmitted) {
    if (!carried.exist()) {
      return Cells.NONE;
    }
    List<String> cells = new ArrayList<>();
    for (Column column : carried.places()) {
      cells.add(
          carried.holds(column) && !isOmitted.test(column)
              ? cell(column)
              : String.valueOf(carried.holds(column) ? Cells.OMITTED : Cells.UNKNOWN));
    }
    return new Cells(cells);
  }

  void readAt(Column column, int ordinal) {
    ordinals[positionOf(column)] = ordinal;
  }

  int positionOf(Column column) {
    return Objects.requireNonNull(positions.get(column));
  }

  ValueType typeOf(Column column) {
    return types[positionOf(column)];
  }

  @Nullable Object get(Column column) {
    return get(positionOf(column));
  }

  @Nullable Object get(int position) {
    return ordinals[position] == SET
        ? set.genericGet(position)
        : types[position].get(row, ordinals[position]);
  }

  @Nullable Object plain(Column column) {
    return ((PlainType) typeOf(column)).plain(get(column));
  }

  @Nullable String shown(Column column) {
    Object value = get(column);
    return value == null ? null : typeOf(column).shown(value);
  }

  /** Each is empty for NULL, which Hive puts in one partition with the empty text. */
  List<String> partitionTexts(List<Column> columns) {
    List<String> texts = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Object value = plain(column);
      texts.add(value == null ? "" : PlainCasts.print(value));
    }
    return texts;
  }

  void set(int position, @Nullable Object value) {
    set.update(position, value);
  }

  void setPlain(Column column, @Nullable Object plain) {
    set(positionOf(column), ((PlainType) typeOf(column)).ofPlain(plain));
  }

  /** Takes a cell for each of the columns. */
  void setCells(List<Column> columns, Cells cells) {
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).isDropped()) {
        set(positionOf(columns.get(i)), typeOf(columns.get(i)).ofCell(cells.value(i)));
      }
    }
  }

  /** The values that have been set. */
  InternalRow asRow() {
    return set;
  }

  void encode(int position, RowEncoder into) {
    boolean isSet = ordinals[position] == SET;
    types[position].hash(isSet ? set : row, isSet ? position : ordinals[position], into);
  }

  private String cell(Column column) {
    return typeOf(column).cell(get(column));
  }

  private RowEncoder encode(List<Column> columns) {
    for (int position :
        positionsOfLists.computeIfAbsent(
            columns, list -> list.stream().mapToInt(this::positionOf).toArray())) {
      encode(position, encoder);
    }
    return encoder;
  }
}
