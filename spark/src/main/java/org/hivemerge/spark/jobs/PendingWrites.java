package org.hivemerge.spark.jobs;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** The rows that a job changes in each table, in the order in which it first named the tables. */
final class PendingWrites {
  private final JobSession session;
  private final Map<TableName, RowWrites> byTable = new LinkedHashMap<>();
  private boolean writesTarget;
  private boolean haveCommitted;

  PendingWrites(JobSession session) {
    this.session = session;
  }

  void add(TableName table, JavaRDD<RowWrite> more) {
    byTable.merge(table, new RowWrites(more), RowWrites::and);
  }

  void add(Write.Kind kind, TableName table, RowWrites more) {
    writesTarget |= kind == Write.Kind.TARGET;
    byTable.merge(table, more, RowWrites::and);
  }

  void replace(TableName table, JavaRDD<RowWrite> all) {
    byTable.put(table, new RowWrites(all));
  }

  /** Takes a plain value for each of the table's columns, and perhaps some more. */
  JavaRDD<RowWrite> inserts(TableName table, JavaRDD<@Nullable Object[]> rows) {
    List<Column> columns =
        Objects.requireNonNull(session.catalog().directory.peek(table)).columns();
    return rows.mapPartitions(
        all -> {
          PlainType[] types = columns.stream().map(ValueType::of).toArray(PlainType[]::new);
          return Iterators.map(
              all,
              values -> {
                GenericInternalRow row = new GenericInternalRow(types.length);
                for (int i = 0; i < Math.min(values.length, types.length); i++) {
                  row.update(i, types[i].ofPlain(values[i]));
                }
                return RowWrite.insert(row);
              });
        });
  }

  /** A skipped merge leaves its transaction alone. */
  void commit() {
    if (haveCommitted || (session.commit.wasDone() && byTable.isEmpty())) {
      return;
    }
    haveCommitted = true;
    if (session.transaction().commitsAtOnce()) {
      commit(byTable);
    } else {
      // Such a store has no locks. Of two jobs that read one version, the target's commit stops
      // one.
      byTable.putIfAbsent(session.target(), new RowWrites(Frames.context().emptyRDD()));
      byTable.forEach((table, changes) -> commit(Collections.singletonMap(table, changes)));
    }
  }

  private void commit(Map<TableName, RowWrites> together) {
    CommitProtocol protocol = session.commit;
    if (writesTarget && together.containsKey(session.target())) {
      protocol.expect(new Write(Write.Kind.TARGET, session.target(), true));
    } else if (!together.isEmpty()) {
      protocol.expect(new Write(Write.Kind.SIDE_TABLE, together.keySet().iterator().next(), false));
    }
    session.transaction().commit(together, protocol::claim);
    protocol.confirm();
  }
}
