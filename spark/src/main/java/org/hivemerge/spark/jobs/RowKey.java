package org.hivemerge.spark.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/**
 * A row's key, as the digest that side tables hold and as its cells. A side table's row has none.
 */
final class RowKey {
  /** For a rule that takes each row by itself. */
  static final RowKey NONE = new RowKey(0, 0, "");

  private static final int HEX_DIGITS = 16;

  final long high;
  final long low;
  final String cells;

  RowKey(long high, long low, String cells) {
    this.high = high;
    this.low = low;
    this.cells = cells;
  }

  /** Takes a side table's digest. One that is malformed matches no key. */
  static RowKey ofDigest(@Nullable UTF8String digest) {
    byte[] hex = Arrays.copyOf(digest == null ? new byte[0] : digest.getBytes(), 2 * HEX_DIGITS);
    long[] halves = new long[2];
    for (int i = 0; i < hex.length; i++) {
      halves[i / HEX_DIGITS] = halves[i / HEX_DIGITS] << 4 | Character.digit(hex[i], HEX_DIGITS);
    }
    return new RowKey(halves[0], halves[1], "");
  }

  String digest() {
    return RowEncoder.hex(low, high);
  }

  boolean hasDigestOf(RowKey other) {
    return high == other.high && low == other.low;
  }

  /** Its {@link PlainValues}. */
  List<@Nullable Object> values(Key key) {
    Cells parts = Cells.parse(cells);
    List<@Nullable Object> values = new ArrayList<>();
    for (Column column : key.columns()) {
      String text = parts.value(values.size());
      values.add(text == null ? null : CellText.read(text, column.type()));
    }
    return values;
  }
}
