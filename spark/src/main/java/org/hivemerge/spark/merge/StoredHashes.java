package org.hivemerge.spark.merge;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.PlainValues;
import org.hivemerge.spark.read.RowScan;
import org.hivemerge.spark.rows.KeyedChange;
import org.hivemerge.spark.rows.Pull;
import org.hivemerge.spark.rows.RowValues;
import scala.Tuple2;

/** Looks at a few stored hashes, and searches for harm if one of them is wrong. */
final class StoredHashes {
  private static final int SAMPLED_FILES = 4;
  private static final int SAMPLED_ROWS = 1000;

  private StoredHashes() {}

  /** Adds what it finds to the verdicts' findings. */
  static void check(MergeSpec spec, RowScan target, Verdicts verdicts) {
    Findings findings = verdicts.findings;
    StructType schema = RowValues.schemaOf(columns(spec.merge()));
    target
        .sample(findings.examples(Tally.PARTITION), SAMPLED_FILES)
        .read(
            schema,
            rows -> {
              Hashes hashes = new Hashes(spec.merge());
              Findings sampled = new Findings();
              for (int i = 0; i < SAMPLED_ROWS && rows.next(); i++) {
                sampled.add(hashes.of(rows.row()), Total.ofKeys(1));
              }
              return Collections.singleton(sampled).iterator();
            })
        .collect()
        .forEach(findings::addAll);
    if (StoredHash.needsSearch(findings)) {
      search(spec, target, verdicts, schema);
    }
  }

  /** Finds the keys whose new row has the very values of a stored one with another hash. */
  private static void search(MergeSpec spec, RowScan target, Verdicts verdicts, StructType schema) {
    JavaRDD<Tuple2<Long, String>> outdated =
        target.read(
            schema,
            rows -> {
              Hashes hashes = new Hashes(spec.merge());
              return Pull.map(
                  rows,
                  row ->
                      hashes.of(row.row()) == StoredHash.WRONG_HASH
                          ? new Tuple2<>(hashes.computed, hashes.shownKey())
                          : null);
            });
    JavaPairRDD<Long, Boolean> wanted =
        verdicts
            .changes
            .map(packed -> KeyedChange.unpack(packed).change)
            .filter(change -> change.hash != null && change.kind != RowEdit.Kind.END)
            .mapToPair(change -> new Tuple2<>(change.hash, true));
    JavaPairRDD.fromJavaRDD(outdated)
        .join(wanted)
        .map(match -> match._2()._1())
        .distinct()
        .mapPartitions(
            keys -> {
              Findings needless = new Findings();
              keys.forEachRemaining(
                  key ->
                      needless
                          .add(StoredHash.NEEDLESS, Total.ofKeys(1))
                          .addExample(StoredHash.NEEDLESS, key));
              return Collections.singleton(needless).iterator();
            })
        .collect()
        .forEach(verdicts.findings::addAll);
  }

  /** The stored hash, and then the columns that it stands for. */
  private static List<Column> columns(Merge merge) {
    List<Column> columns = merge.target().compared();
    columns.removeAll(merge.target().added());
    columns.add(0, Objects.requireNonNull(merge.target().hash()));
    return columns;
  }

  private static final class Hashes {
    long computed;
    private final Key key;
    private final RowValues values;
    private final List<Column> compared;

    Hashes(Merge merge) {
      key = merge.target().key();
      values = new RowValues(merge.target().table(), key).reading(columns(merge));
      compared = merge.target().compared();
    }

    StoredHash of(InternalRow row) {
      computed = values.turnTo(row).hash(compared);
      if (row.isNullAt(0)) {
        return StoredHash.MISSING_HASH;
      }
      return row.getLong(0) == computed ? StoredHash.RIGHT_HASH : StoredHash.WRONG_HASH;
    }

    String shownKey() {
      return PlainValues.showKey(values.key().values(key));
    }
  }
}
