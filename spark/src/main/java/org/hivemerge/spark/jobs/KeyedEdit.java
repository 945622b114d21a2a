package org.hivemerge.spark.jobs;

import java.io.Serializable;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** An edit with its key, on its way to the rows that it needs. */
final class KeyedEdit {
  final RowKey key;
  final RowEdit<RowAddress> edit;

  /** The ignored values of the stored row that a source row replaces, once they are read. */
  Cells kept = Cells.NONE;

  /** Picks one of the rows that an edit names. */
  interface Locator extends Serializable {
    @Nullable RowAddress placeOf(RowEdit<RowAddress> edit);
  }

  KeyedEdit(RowKey key, RowEdit<RowAddress> edit) {
    this.key = key;
    this.edit = edit;
  }

  @SuppressWarnings("unchecked")
  static KeyedEdit unpack(byte[] packed) {
    Codec in = Codec.unpack(packed);
    KeyedEdit keyed = new KeyedEdit(in.next(RowKey.class), in.next(RowEdit.class));
    keyed.kept = in.next(Cells.class);
    return keyed;
  }

  /** Leaves out the edits that name no such row. */
  static JavaPairRDD<Long, byte[]> byAddress(JavaRDD<byte[]> edits, Locator locator) {
    return edits.mapPartitionsToPair(
        all ->
            Iterators.map(
                all,
                packed -> {
                  RowAddress place = locator.placeOf(unpack(packed).edit);
                  return place == null ? null : new Tuple2<>(place.address, packed);
                }));
  }

  byte[] pack() {
    return Codec.pack(key, edit, kept);
  }
}
