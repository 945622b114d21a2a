package org.hivemerge.spark.jobs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.rules.KeyGroups;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.text.Form;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.TableScan;
import org.jspecify.annotations.Nullable;

/** What a rule has made of some narrow rows. */
final class Comparison {
  private static final StructType SHUFFLED =
      new StructType().add("high", DataTypes.LongType).add("row", DataTypes.BinaryType);

  final Findings findings;

  /** Packed {@link KeyedEdit}s. */
  final JavaRDD<byte[]> edits;

  /** Takes each task's edits, and then its findings. */
  Comparison(Request request, Form rule, JavaRDD<Object> results) {
    // An empty table has no task, and the rule must still say what it has looked for.
    findings = KeyGroups.findingsOfNoRows(rule);
    JavaRDD<Object> kept = request.source.keep(results);
    kept.filter(result -> result instanceof Findings)
        .collect()
        .forEach(ofTask -> findings.addAll((Findings) ofTask));
    edits = kept.filter(result -> result instanceof byte[]).map(edit -> (byte[]) edit);
  }

  /** Shuffles packed {@link KeyedRow}s by their digests. */
  static Comparison byKey(Request request, Form rule, Key key, JavaRDD<byte[]> rows) {
    Dataset<Row> sorted =
        Frames.of(request.spark, rows.map(Comparison::shuffled), SHUFFLED)
            .repartition(functions.col("high"))
            .sortWithinPartitions("high");
    return new Comparison(
        request,
        rule,
        Frames.rowsOf(sorted)
            .mapPartitions(
                all ->
                    new Groups(
                            rule,
                            key,
                            DigestOrder.of(
                                Iterators.map(all, row -> KeyedRow.unpack(row.getBinary(1)))))
                        .results()));
  }

  /** The rule of a rehash takes each of the target's rows by itself, and so needs no shuffle. */
  static Comparison ofHashes(Request request, Form rule, Pass pass, TableScan target) {
    return new Comparison(
        request,
        rule,
        target.read(
            StoredReader.schemaOf(pass),
            rows -> {
              StoredReader reader = new StoredReader(pass);
              return new Groups(
                      rule,
                      pass.target.key(),
                      Iterators.map(rows, row -> new KeyedRow(RowKey.NONE, reader.narrow(row))))
                  .results();
            }));
  }

  JavaRDD<byte[]> only(EditKind kind) {
    return only(edits, edit -> edit.kind == kind);
  }

  static JavaRDD<byte[]> only(
      JavaRDD<byte[]> edits,
      org.apache.spark.api.java.function.Function<RowEdit<RowAddress>, Boolean> isWanted) {
    return edits.filter(packed -> isWanted.call(KeyedEdit.unpack(packed).edit));
  }

  /** The stored rows that the edits of one kind delete. */
  JavaRDD<RowWrite> deletes(EditKind kind) {
    return only(kind).map(packed -> RowWrite.delete(KeyedEdit.unpack(packed).edit.stored));
  }

  private static InternalRow shuffled(byte[] packed) {
    return new GenericInternalRow(new Object[] {KeyedRow.keyIn(packed).high, packed});
  }

  /** Hands one task's rows to the rule, one digest at a time. */
  private static final class Groups {
    private final KeyGroups<RowKey, RowAddress> groups;
    private final Iterator<KeyedRow> rows;
    private final Deque<Object> ready = new ArrayDeque<>();
    private @Nullable KeyedRow next;

    Groups(Form rule, Key key, Iterator<KeyedRow> rows) {
      this.rows = rows;
      groups = new KeyGroups<>(rule, cells -> cells.values(key));
    }

    Iterator<Object> results() {
      advance();
      return Iterators.from(
          () -> {
            while (ready.isEmpty() && next != null) {
              runOn(next);
            }
            return ready.poll();
          });
    }

    private void runOn(KeyedRow first) {
      do {
        KeyedRow keyed = Objects.requireNonNull(next);
        if (keyed.key.cells.isEmpty()) {
          groups.add(keyed.row);
        } else {
          groups.add(keyed.row, known -> known.cells.equals(keyed.key.cells), () -> keyed.key);
        }
        advance();
      } while (next != null && !first.key.equals(RowKey.NONE) && next.key.hasDigestOf(first.key));
      groups.endGroup(
          (key, edit) -> ready.add(new KeyedEdit(key == null ? first.key : key, edit).pack()));
      if (next == null) {
        ready.add(groups.findings());
      }
    }

    private void advance() {
      next = rows.hasNext() ? rows.next() : null;
    }
  }
}
