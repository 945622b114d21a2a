package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StoredHash;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.acid.AcidRecords;
import org.hivemerge.spark.acid.read.RowScan;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Counts and mends the hashes of a target that something else than a merge has written. */
final class StoredHashes {
  private StoredHashes() {}

  /** The findings of {@link StoredHash}. */
  static Findings count(MergeSpec spec, RowScan target) {
    Findings findings = new Findings().add(StoredHash.STORED_ROWS, Total.ofKeys(0));
    target
        .read(
            RowValues.schemaOf(hashedColumns(spec.merge())),
            rows -> {
              Hashes hashes = new Hashes(spec.merge(), hashedColumns(spec.merge()));
              Findings counted = new Findings();
              long all = 0;
              for (; rows.next(); all++) {
                hashes.faultOf(rows.row()).ifPresent(fault -> counted.add(fault, Total.ofKeys(1)));
              }
              return Collections.singleton(counted.add(StoredHash.STORED_ROWS, Total.ofKeys(all)))
                  .iterator();
            })
        .collect()
        .forEach(findings::addAll);
    return findings;
  }

  /** Writes each row with a wrong hash anew, unless one of the changes deletes it. */
  static JavaRDD<InternalRow> mend(
      MergeSpec spec, RowScan target, JavaRDD<byte[]> changes, AcidRecords records) {
    JavaRDD<Tuple2<String, List<InternalRow>>> mended =
        target.read(
            RowValues.schemaOf(storedColumns(spec.merge())),
            rows -> {
              Hashes hashes = new Hashes(spec.merge(), storedColumns(spec.merge()));
              return Iterators.map(
                  rows,
                  row ->
                      hashes.faultOf(row.row()).isPresent()
                          ? new Tuple2<>(
                              nameOf(row.place()),
                              Arrays.asList(
                                  records.delete(row.place()), records.insert(hashes.mended())))
                          : null);
            });
    JavaPairRDD<String, Boolean> deleted =
        changes
            .map(packed -> KeyedChange.unpack(packed).change)
            .filter(change -> change.kind == RowEdit.Kind.DELETE)
            .mapToPair(change -> new Tuple2<>(nameOf(Objects.requireNonNull(change.stored)), true));
    return JavaPairRDD.fromJavaRDD(mended)
        .subtractByKey(deleted)
        .flatMap(row -> row._2().iterator());
  }

  /** The changes' addresses may be those of a scan of fewer partitions. */
  private static String nameOf(RowAddress row) {
    return row.id + " " + row.partition;
  }

  private static List<Column> hashedColumns(Merge merge) {
    List<Column> compared = merge.target().compared();
    List<Column> columns = storedColumns(merge);
    columns.removeIf(
        column ->
            !merge.distrustsHashes()
                || !(compared.contains(column) || column.equals(merge.target().hash())));
    return columns;
  }

  private static List<Column> storedColumns(Merge merge) {
    List<Column> columns = new ArrayList<>(merge.target().table().columns());
    columns.removeAll(merge.target().added());
    return columns;
  }

  private static final class Hashes {
    private final RowValues values;
    private final List<Column> compared;
    private final @Nullable Column hash;

    Hashes(Merge merge, List<Column> read) {
      Target target = merge.target();
      values = new RowValues(target.table(), target.key()).reading(read);
      compared = target.compared();
      hash = merge.distrustsHashes() ? target.hash() : null;
    }

    Optional<StoredHash> faultOf(InternalRow row) {
      if (hash == null) {
        return Optional.empty();
      }
      Long stored = values.turnTo(row).number(hash);
      if (stored == null) {
        return Optional.of(StoredHash.MISSING_HASH);
      }
      return stored == values.hash(compared)
          ? Optional.empty()
          : Optional.of(StoredHash.WRONG_HASH);
    }

    /** The last row, with its right hash. */
    InternalRow mended() {
      return values.with(Objects.requireNonNull(hash), values.hash(compared));
    }
  }
}
