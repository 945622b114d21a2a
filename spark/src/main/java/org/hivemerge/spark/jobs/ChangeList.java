package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.rules.Change;
import org.hivemerge.core.rules.ChangesRule;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.text.Form;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Runs the {@link ChangesRule} on each key's {@link VersionTexts}, and sums its changes up. */
final class ChangeList implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Form settings;
  private final Key key;
  private final ArrayList<Column> shown;
  private transient @Nullable ChangesRule rule;

  ChangeList(Form rule, Target target) {
    settings = rule;
    key = target.key();
    shown = new ArrayList<>(target.tracked());
  }

  /** How many keys have each action, and change in each column. */
  Result counts(JavaPairRDD<String, Iterable<@Nullable String[]>> keys) {
    Result counts =
        new Result(
            Arrays.asList(
                Result.text("action"), Result.text("column_name"), Result.number("keys")));
    new TreeMap<>(
            keys.values()
                .flatMapToPair(
                    rows ->
                        Change.tallies(changesOf(rows)).stream()
                            .map(
                                tally ->
                                    new Tuple2<>(
                                        tally.rank(),
                                        new @Nullable Object[] {
                                          tally.action().label(), nameOf(tally), 1L
                                        }))
                            .iterator())
                .reduceByKey(
                    (one, other) ->
                        new @Nullable Object[] {one[0], one[1], keysIn(one) + keysIn(other)},
                    1)
                .collectAsMap())
        .values()
        .forEach(row -> counts.add(Arrays.asList(row)));
    return counts;
  }

  /** A row for each change of the least keys. */
  Result firstKeys(
      JavaPairRDD<String, Iterable<@Nullable String[]>> keys, int limit, boolean withTimes) {
    List<Column> columns =
        Stream.of("changed_at", "action", "key", "column_name", "old_value", "new_value")
            .map(Result::text)
            .collect(Collectors.toList());
    int first = withTimes ? 0 : 1;
    Result changes = new Result(columns.subList(first, columns.size()));
    keys.map(this::rowsOf)
        .filter(rows -> rows._2().length > 0)
        .takeOrdered(limit, new ByKey())
        .forEach(
            rows ->
                Arrays.stream(rows._2())
                    .forEach(row -> changes.add(Arrays.asList(row).subList(first, row.length))));
    return changes;
  }

  /** They come after a text that sorts as the key does. */
  private Tuple2<String, @Nullable Object[][]> rowsOf(
      Tuple2<String, Iterable<@Nullable String[]>> versions) {
    List<@Nullable Object> values = new RowKey(0, 0, versions._1()).values(key);
    String text = PlainValues.showKey(values);
    return new Tuple2<>(
        SequenceOrder.of(values) + " " + versions._1(),
        changesOf(versions._2()).stream()
            .map(
                change ->
                    new @Nullable Object[] {
                      change.time(),
                      change.action().label(),
                      text,
                      nameOf(change),
                      change.oldValue(),
                      change.newValue()
                    })
            .toArray(Object[][]::new));
  }

  private List<Change> changesOf(Iterable<@Nullable String[]> versions) {
    if (rule == null) {
      rule = new ChangesRule(settings);
    }
    List<List<@Nullable String>> rows = new ArrayList<>();
    versions.forEach(row -> rows.add(Arrays.asList(row)));
    return rule.of(rows);
  }

  private @Nullable String nameOf(Change change) {
    return change.column() == Change.WHOLE_ROW ? null : shown.get(change.column()).name();
  }

  private static long keysIn(@Nullable Object[] count) {
    return (Long) Objects.requireNonNull(count[2]);
  }

  private static final class ByKey
      implements Comparator<Tuple2<String, @Nullable Object[][]>>, Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public int compare(
        Tuple2<String, @Nullable Object[][]> one, Tuple2<String, @Nullable Object[][]> other) {
      return one._1().compareTo(other._1());
    }
  }
}
