package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.Batch;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.jobs.SourceValues;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** One source row after another, with its values cast to the target's types. */
final class SourceRow {
  final SourceLayout layout;
  final RowValues values;
  private final SourceValues rules;
  private final Map<String, Integer> ordinals = new HashMap<>();
  private final ValueType[] types;
  private final List<Conversion> conversions = new ArrayList<>();
  private final Set<Column> unconverted = new HashSet<>();
  private final @Nullable String marker;
  private final Set<Column> omittable = new HashSet<>();
  private InternalRow row = InternalRow.empty();

  /** For a list of keys. */
  SourceRow(SourceLayout layout, RowValues values, Key key, List<Cast> casts) {
    this(layout, values, key, casts, null, column -> false);
  }

  /** For a merge's batch. */
  static SourceRow of(Batch batch, SourceLayout layout) {
    Key key = batch.target().key();
    return new SourceRow(
        layout,
        new RowValues(batch.target().table(), key),
        key,
        batch.casts(),
        batch.options().text(Option.OMITTED),
        batch::mayOmit);
  }

  /** Takes the text that marks an omitted value, or null if NULL does. */
  private SourceRow(
      SourceLayout layout,
      RowValues values,
      Key key,
      List<Cast> casts,
      @Nullable String marker,
      Predicate<Column> mayOmit) {
    this.layout = layout;
    this.values = values;
    this.marker = marker;
    rules = new SourceValues(layout.storedTimes, layout.printsScale);
    types = new ValueType[layout.columns.size()];
    for (int i = 0; i < types.length; i++) {
      ordinals.put(layout.columns.get(i).name(), i);
      types[i] = layout.typeAt(i);
    }
    for (Cast cast : casts) {
      Column column = cast.target();
      if (mayOmit.test(column)) {
        omittable.add(column);
      }
      boolean converts =
          cast.converts() || cast.losesEmptyText() || (marker != null && mayOmit.test(column));
      if (converts || cast.canLose()) {
        conversions.add(new Conversion(cast, key.columns().contains(column)));
      } else {
        values.readAt(column, ordinalOf(column));
      }
      if (!converts && (!cast.canLose() || column.type().isTime())) {
        unconverted.add(column);
      }
    }
  }

  /** The place of a column whose values hash as they come, or else -1. */
  int ordinalIfUnconverted(Column column) {
    return unconverted.contains(column) ? ordinalOf(column) : -1;
  }

  /** From now on, it neither checks nor gives the unconverted dates and times among these. */
  void skipTimesOf(List<Column> columns) {
    conversions.removeIf(
        each -> unconverted.contains(each.cast.target()) && columns.contains(each.cast.target()));
  }

  /** Of a delete, only the key is cast, and of a truncation nothing. */
  RowValues turnTo(InternalRow next) {
    row = next;
    rules.startRow();
    boolean deletes = deletes();
    boolean truncates = truncates();
    for (Conversion conversion : conversions) {
      values.set(
          conversion.position,
          truncates || (deletes && !conversion.isOfKey) ? null : conversion.apply());
    }
    return values.turnTo(row);
  }

  @Nullable String loss() {
    return rules.loss();
  }

  /** A truncation deletes too. */
  boolean deletes() {
    return isMarked(Option.DELETE_WHEN) || truncates();
  }

  /** Tells that of a row before anything is cast. */
  boolean isTruncation(InternalRow next) {
    row = next;
    return truncates();
  }

  private boolean truncates() {
    return isMarked(Option.TRUNCATE_WHEN);
  }

  boolean omits(Column column) {
    return omittable.contains(column)
        && (marker == null ? row.isNullAt(ordinalOf(column)) : marker.equals(given(column)));
  }

  void order(NarrowRow<?> narrow, Batch batch) {
    rules.order(narrow, batch, cast -> given(cast.target()));
  }

  String json() {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int i = 0; i < types.length; i++) {
      json.add(
          PlainType.quoted(layout.columns.get(i).name())
              + ":"
              + types[i].json(types[i].get(row, i)));
    }
    return json.toString();
  }

  /** The plain value of the source's column of that name. */
  private @Nullable Object given(Column column) {
    int ordinal = ordinalOf(column);
    return ((PlainType) types[ordinal]).plain(types[ordinal].get(row, ordinal));
  }

  private boolean isMarked(Option option) {
    int ordinal = types.length + layout.markers.indexOf(option);
    return ordinal >= types.length && !row.isNullAt(ordinal) && row.getBoolean(ordinal);
  }

  private int ordinalOf(Column column) {
    return Objects.requireNonNull(ordinals.get(column.name()));
  }

  /** A column whose values the target cannot take as they are. */
  private final class Conversion {
    final boolean isOfKey;
    final int position;
    private final Cast cast;
    private final int ordinal;
    private final ValueType to;
    private final boolean mayBeMarked;

    Conversion(Cast cast, boolean isOfKey) {
      this.cast = cast;
      this.isOfKey = isOfKey;
      position = values.positionOf(cast.target());
      ordinal = ordinalOf(cast.target());
      to = values.typeOf(cast.target());
      mayBeMarked = marker != null && omittable.contains(cast.target());
    }

    @Nullable Object apply() {
      ValueType from = types[ordinal];
      Object value = from.get(row, ordinal);
      if (value == null || (mayBeMarked && omits(cast.target()))) {
        return null;
      }
      if (!cast.converts() && !cast.losesEmptyText()) {
        return to.adopt(value, from, part -> rules.store(cast, part));
      }
      Object result = rules.cast(cast, ((PlainType) from).plain(value));
      // Hive files that text under the partition of NULL, and hashes it as NULL.
      return cast.losesEmptyText() && layout.nullPartition.equals(result)
          ? null
          : ((PlainType) to).ofPlain(result);
    }
  }
}
