package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.hivemerge.core.adoption.BoundaryScale;
import org.hivemerge.core.adoption.Survey;
import org.hivemerge.core.adoption.SurveyedKey;
import org.hivemerge.core.adoption.ValueGroup;
import org.hivemerge.core.adoption.VersionGroup;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.TableScan;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Surveys a table by scanning its rows. */
final class RowSurvey implements Survey<RuntimeException> {
  private final TableScan rows;
  private final TableSchema table;
  private final Key key;

  RowSurvey(TableScan rows, TableSchema table, Key key) {
    this.rows = rows;
    this.table = table;
    this.key = key;
  }

  @Override
  public List<ValueGroup> values(List<Column> columns) {
    return texts(columns)
        .values()
        .flatMapToPair(
            row ->
                IntStream.range(0, row.length)
                    .mapToObj(i -> new Tuple2<>(new Tuple2<>(i, shortened(row[i])), 1L))
                    .iterator())
        .reduceByKey(Long::sum)
        .map(
            value ->
                ValueGroup.of(columns.get(value._1()._1()).name(), value._1()._2(), value._2()))
        .keyBy(ValueGroup::kind)
        .reduceByKey(ValueGroup::with, 1)
        .values()
        .collect();
  }

  @Override
  public List<VersionGroup> versions(BoundaryScale boundaries, List<Column> flags) {
    List<Column> columns = new ArrayList<>(flags);
    columns.add(boundaries.end());
    boundaries.start().ifPresent(columns::add);
    return texts(columns)
        .groupByKey()
        .values()
        .flatMapToPair(
            versions ->
                groupsOf(versions, boundaries, flags).entrySet().stream()
                    .map(group -> new Tuple2<>(group.getKey(), group.getValue()))
                    .iterator())
        .reduceByKey(VersionGroup::with, 1)
        .values()
        .collect();
  }

  private static Map<String, VersionGroup> groupsOf(
      Iterable<@Nullable String[]> versions, BoundaryScale boundaries, List<Column> flags) {
    SurveyedKey key = new SurveyedKey(boundaries);
    for (@Nullable String[] row : versions) {
      Map<String, String> values = new HashMap<>();
      for (int i = 0; i < flags.size(); i++) {
        String flag = row[i];
        values.compute(flags.get(i).name(), (unused, none) -> flag);
      }
      key.add(
          boundaries.start().isPresent() ? row[flags.size() + 1] : null, row[flags.size()], values);
    }
    return key.groups();
  }

  /** Each row's values of these columns, by the cells of its key. */
  private JavaPairRDD<String, @Nullable String[]> texts(List<Column> columns) {
    TableSchema schema = table;
    Key ofRows = key;
    List<Column> read =
        Stream.concat(key.columns().stream(), columns.stream())
            .distinct()
            .collect(Collectors.toList());
    return JavaPairRDD.fromJavaRDD(
        rows.read(
            RowValues.schemaOf(read),
            all -> {
              RowValues values = new RowValues(schema, ofRows).reading(read);
              return Iterators.<Tuple2<String, @Nullable String[]>>map(
                  all,
                  row ->
                      new Tuple2<>(
                          values.turnTo(row.row()).key().cells,
                          columns.stream().map(values::shown).toArray(String[]::new)));
            }));
  }

  private static @Nullable String shortened(@Nullable String value) {
    return value == null
        ? null
        : value.substring(0, Math.min(value.length(), ValueGroup.LONGEST_VALUE));
  }
}
