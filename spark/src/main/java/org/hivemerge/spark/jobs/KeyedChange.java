package org.hivemerge.spark.jobs;

import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;

/** A change with its key, on its way to the rows that it needs. */
public final class KeyedChange {
  private static final RowEdit.Kind[] KINDS = RowEdit.Kind.values();

  public final RowKey key;
  public final RowEdit<RowAddress> change;

  /** The ignored values of the stored row that a source row replaces, once they are read. */
  public Cells kept = Cells.NONE;

  public KeyedChange(RowKey key, RowEdit<RowAddress> change) {
    this.key = key;
    this.change = change;
  }

  public static KeyedChange unpack(byte[] packed) {
    Unpacker in = new Unpacker(packed);
    RowKey key = RowKey.unpack(in);
    RowEdit<RowAddress> change = new RowEdit<>(KINDS[in.small()]);
    change.stored = in.place();
    change.source = in.place();
    change.hash = in.optional();
    change.id = in.optional();
    change.from = in.time();
    change.to = in.time();
    change.order = in.text();
    change.cells = in.cells();
    KeyedChange keyed = new KeyedChange(key, change);
    keyed.kept = in.cells();
    return keyed;
  }

  @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the merge.
  public byte[] pack() {
    return key.pack()
        .small(change.kind.ordinal())
        .place(change.stored)
        .place(change.source)
        .optional(change.hash)
        .optional(change.id)
        .time(change.from)
        .time(change.to)
        .text(change.order)
        .text(change.cells.toString())
        .text(kept.toString())
        .bytes();
  }
}
