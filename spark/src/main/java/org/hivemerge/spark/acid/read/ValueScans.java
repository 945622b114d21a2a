package org.hivemerge.spark.acid.read;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.text.Form;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.Original;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** A table's rows and its changes, as a query sees them, in a transaction that the caller holds. */
public final class ValueScans {
  private static final String CREATED = "created";
  private static final String VERSION = "version";
  private static final String PARTITIONS = "partitions";

  private final LockedTable locked;
  private final HiveTable table;
  private final CommittedIds writes;

  public ValueScans(ConnectorOptions settings, AcidTransaction transaction, HiveTable table) {
    this.table = table;
    locked = new LockedTable(settings, transaction, table);
    writes = locked.snapshot.writes();
  }

  public Dataset<Row> rows() {
    return frameOf(locked.splits(Lister.Purpose.ROWS, Split.Sizes.ofSession()), Split.Rows.ALL);
  }

  /**
   * See {@link Original#mark}. While a write has overtaken an open one, no version has these rows.
   */
  public String mark() {
    long version = writes.latestVersion();
    return !writes.isVersion()
        ? ""
        : Form.EMPTY
            .with(CREATED, table.createdAt())
            .with(VERSION, version)
            .with(PARTITIONS, new VersionFiles(locked, version, version).partitionsAt(version))
            .toString();
  }

  public Original.@Nullable Changes changesSince(String mark) {
    Form earlier = new Form(mark);
    long first = earlier.number(VERSION);
    long last = writes.latestVersion();
    if (earlier.number(CREATED) != table.createdAt() || first > last || !writes.isVersion()) {
      return null;
    }
    try {
      VersionFiles files = new VersionFiles(locked, first, last);
      if (!files.partitionsAt(first).equals(earlier.get(PARTITIONS))) {
        return null;
      }
      List<Split> splits =
          first == last ? Collections.emptyList() : files.changesOfKnownPartitions();
      return new Original.Changes(
          frameOf(splits, Split.Rows.ADDED), frameOf(splits, Split.Rows.DELETED));
    } catch (Refusal refusal) {
      if (refusal.code() != ErrorCode.MERGE_VERSION_GONE) {
        throw refusal;
      }
      return null;
    }
  }

  private Dataset<Row> frameOf(List<Split> all, Split.Rows kind) {
    List<Split> splits =
        all.stream().filter(split -> split.rows == kind).collect(Collectors.toList());
    RowScan scan = new RowScan(locked, splits, false);
    StructType columns = SparkTypes.valuesOf(table.layout());
    ReadPlan plan =
        new ReadPlan(
            table,
            columns,
            Collections.emptyList(),
            locked.settings.truncatesNanos(),
            Versions.LATEST);
    JavaRDD<InternalRow> rows = scan.read(plan, cursor -> Iterators.map(cursor, RowCursor::row));
    return Frames.of(SparkSession.active(), rows, columns);
  }
}
