package org.hivemerge.spark.jobs;

import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.spark.store.RowAddress;

/** A narrow row with its key, on its way to the rule. */
final class KeyedRow {
  final RowKey key;
  final NarrowRow<RowAddress> row;

  KeyedRow(RowKey key, NarrowRow<RowAddress> row) {
    this.key = key;
    this.row = row;
  }

  static RowKey keyIn(byte[] packed) {
    return Codec.unpack(packed).next(RowKey.class);
  }

  @SuppressWarnings("unchecked")
  static KeyedRow unpack(byte[] packed) {
    Codec in = Codec.unpack(packed);
    return new KeyedRow(in.next(RowKey.class), in.next(NarrowRow.class));
  }

  byte[] pack() {
    return Codec.pack(key, row);
  }
}
