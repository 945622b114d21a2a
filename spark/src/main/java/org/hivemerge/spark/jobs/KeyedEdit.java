package org.hivemerge.spark.jobs;

import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;

/** An edit with its key, on its way to the rows that it needs. */
final class KeyedEdit {
  final RowKey key;
  final RowEdit<RowAddress> edit;

  /** The ignored values of the stored row that a source row replaces, once they are read. */
  Cells kept = Cells.NONE;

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

  byte[] pack() {
    return Codec.pack(key, edit, kept);
  }
}
