package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.rules.ChangesRule;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.text.Form;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Lists changes. Its result is the first keys' values, or the counts if no key is to be shown. */
final class SparkReviewer implements Pipeline.Reviewer {
  /** The edits of a pass, and the changes to the target that they make. */
  interface Edits {
    JavaRDD<byte[]> editsOf(Pass pass);

    RowWrites writesOf(JavaRDD<byte[]> edits, Pass pass, NewRows rows);
  }

  private final JobSession session;
  private final Edits edits;
  private final Target target;
  private final int limit;
  private Form rule = Form.EMPTY;

  /** The rows of {@link VersionTexts}, by the cells of their keys. */
  private JavaPairRDD<String, @Nullable String[]> versions =
      JavaPairRDD.fromJavaRDD(Frames.context().emptyRDD());

  private Result result = new Result(Collections.emptyList());

  SparkReviewer(JobSession session, Edits edits, MergeOptions options, Target target) {
    this.session = session;
    this.edits = edits;
    this.target = target;
    limit = Review.limit(options);
  }

  @Override
  public void listEdits(Pass pass, NewRows rows) {
    rule = ChangesRule.describe(target, Optional.empty(), Optional.empty());
    JavaRDD<byte[]> changing =
        Comparison.only(edits.editsOf(pass), edit -> edit.addsVersion() || edit.deletesVersion());
    KeyFilter keys = KeyFilter.of(changing, session.findings().changedKeys());
    versions =
        stored(keys, null)
            .union(removed(changing))
            .union(added(edits.writesOf(changing, pass, rows).all(), target));
  }

  @Override
  public void listRecorded(Period period) {
    rule = ChangesRule.describe(target, Optional.of(period.since()), period.until());
    versions = stored(KeyFilter.ALL, period);
  }

  @Override
  public boolean show(boolean withTimes, Set<String> overwritten) {
    JavaPairRDD<String, Iterable<@Nullable String[]>> keys = versions.groupByKey();
    if (!withTimes) {
      // The filter of keys lets a few through that have no edit.
      keys =
          keys.filter(
              key ->
                  StreamSupport.stream(key._2().spliterator(), false)
                      .anyMatch(row -> row[0] != null));
    }
    ChangeList changes = new ChangeList(rule, target);
    result = limit == 0 ? changes.counts(keys) : changes.firstKeys(keys, limit, withTimes);
    boolean found = !result.rows().isEmpty();
    if (limit == 0) {
      overwritten.forEach(column -> result.add(Arrays.asList(Review.UNKNOWN, column, null)));
    }
    return found;
  }

  @Override
  public Result result() {
    return result;
  }

  private JavaPairRDD<String, @Nullable String[]> stored(KeyFilter keys, @Nullable Period period) {
    Target table = target;
    List<Column> columns = VersionTexts.columnsOf(table);
    return JavaPairRDD.fromJavaRDD(
        session
            .transaction()
            .scan(table.table().name(), null)
            .read(
                RowValues.schemaOf(columns),
                rows -> {
                  VersionTexts texts = new VersionTexts(table, columns);
                  return Iterators.<Tuple2<String, @Nullable String[]>>map(
                      rows,
                      row -> {
                        RowValues values = texts.turnTo(row.row());
                        RowKey key =
                            values.hasUnfitKey() || (period != null && !texts.touches(period))
                                ? null
                                : values.keyIf(keys).orElse(null);
                        return key == null ? null : new Tuple2<>(key.cells, texts.stored());
                      });
                }));
  }

  private static JavaPairRDD<String, @Nullable String[]> removed(JavaRDD<byte[]> edits) {
    return Comparison.only(edits, RowEdit::deletesVersion)
        .map(KeyedEdit::unpack)
        .mapToPair(keyed -> new Tuple2<>(keyed.key.cells, VersionTexts.removed(keyed.edit)));
  }

  private static JavaPairRDD<String, @Nullable String[]> added(
      JavaRDD<RowWrite> writes, Target target) {
    return writes.mapPartitionsToPair(
        all -> {
          VersionTexts texts = new VersionTexts(target, target.table().columns());
          return Iterators.<RowWrite, Tuple2<String, @Nullable String[]>>map(
              all,
              write ->
                  write.inserted == null
                      ? null
                      : new Tuple2<>(texts.turnTo(write.inserted).key().cells, texts.added()));
        });
  }
}
