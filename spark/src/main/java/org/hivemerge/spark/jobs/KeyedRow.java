package org.hivemerge.spark.jobs;

import java.util.Objects;
import org.hivemerge.core.rows.NarrowRow;
import org.hivemerge.spark.store.RowAddress;

/** A narrow row with its key, on its way to the key's verdict. */
public final class KeyedRow {
  private static final NarrowRow.Side[] SIDES = NarrowRow.Side.values();

  public final RowKey key;
  public final NarrowRow<RowAddress> row;

  KeyedRow(RowKey key, NarrowRow<RowAddress> row) {
    this.key = key;
    this.row = row;
  }

  public static RowKey keyIn(byte[] packed) {
    return RowKey.unpack(new Unpacker(packed));
  }

  public static KeyedRow unpack(byte[] packed) {
    Unpacker in = new Unpacker(packed);
    RowKey key = RowKey.unpack(in);
    NarrowRow<RowAddress> row =
        new NarrowRow<>(SIDES[in.small()], Objects.requireNonNull(in.place()));
    row.hash = in.optional();
    row.id = in.optional();
    row.from = in.time();
    row.to = in.time();
    row.order = in.text();
    row.batch = in.text();
    row.loss = in.text();
    row.partition = in.text();
    row.cells = in.cells();
    row.unfitKey = in.flag();
    row.deletes = in.flag();
    row.covered = in.flag();
    return new KeyedRow(key, row);
  }

  @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the merge.
  public byte[] pack() {
    return key.pack()
        .small(row.side.ordinal())
        .place(row.place)
        .optional(row.hash)
        .optional(row.id)
        .time(row.from)
        .time(row.to)
        .text(row.order)
        .text(row.batch)
        .text(row.loss)
        .text(row.partition)
        .text(row.cells.toString())
        .flag(row.unfitKey)
        .flag(row.deletes)
        .flag(row.covered)
        .bytes();
  }
}
