package org.hivemerge.spark.jobs;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.NarrowRow;
import org.hivemerge.core.rows.RowEdit;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.acid.read.Cursor;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** Makes narrow rows of the rows of the memory and of the erased keys. */
public final class SideReader {
  private final List<Column> columns;
  private final PlainType time;

  /** For rows of the memory that have its {@link #columns}. */
  public SideReader(Merge merge) {
    columns = columns(merge);
    time = (PlainType) ValueType.of(columns.get(2));
  }

  public static List<Column> columns(Merge merge) {
    List<Column> columns = new ArrayList<>(merge.memory().definition().columns());
    if (!merge.memory().hasValuesColumn()) {
      columns.remove(EventMemory.VALUES);
    }
    return columns;
  }

  /** Takes a row that starts with a digest. Returns null if its key gets no verdict. */
  public static @Nullable KeyedRow narrow(
      NarrowRow.Side side, Cursor rows, LongPredicate isWanted) {
    RowKey key = rows.row().isNullAt(0) ? null : RowKey.ofDigest(rows.row().getUTF8String(0));
    return key == null || !isWanted.test(key.high)
        ? null
        : new KeyedRow(key, new NarrowRow<>(side, rows.place()));
  }

  public @Nullable KeyedRow event(Cursor events, LongPredicate isWanted) {
    KeyedRow event = narrow(NarrowRow.Side.MEMORY, events, isWanted);
    if (event != null) {
      InternalRow stored = events.row();
      event.row.order = Objects.toString(stored.getUTF8String(1), null);
      event.row.from = time.plain(time.get(stored, 2));
      event.row.hash = stored.isNullAt(3) ? null : stored.getLong(3);
      event.row.batch = Objects.toString(stored.getUTF8String(4), null);
      if (columns.contains(EventMemory.VALUES) && !stored.isNullAt(5)) {
        event.row.cells = Cells.parse(CellText.ofBytes(stored.getBinary(5)));
      }
    }
    return event;
  }

  /** The values of the memory's row for a new event, in its order. */
  public static Object[] remembered(KeyedChange event, String batch) {
    RowEdit<RowAddress> change = event.change;
    return new Object[] {
      event.key.digest(),
      change.order,
      change.from,
      change.hash == null ? null : BigDecimal.valueOf(change.hash),
      batch,
      change.cells.size() == 0 ? null : CellText.bytesOf(change.cells.toString())
    };
  }
}
