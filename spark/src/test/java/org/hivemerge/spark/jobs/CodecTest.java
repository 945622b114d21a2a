package org.hivemerge.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.values.Cells;
import org.hivemerge.spark.store.RowAddress;
import org.junit.jupiter.api.Test;

class CodecTest {
  private static final RowKey KEY = new RowKey(-1, Long.MIN_VALUE, "1:7");

  @Test
  void aNarrowRowComesBackWithEveryKindOfValue() {
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.TARGET);
    row.hash = Long.MAX_VALUE;
    row.from = LocalDate.of(-44, 3, 15);
    row.to = LocalDateTime.of(1969, 12, 31, 23, 59, 59, 123_456_789);
    row.time = new BigDecimal("-1.50");
    row.flag = "\uD83D\uDE00";
    row.cells = new Cells(List.of("-", "?", Cells.holding("\0\u00ff")));
    row.place = new RowAddress(RowAddress.address(3, 2, 1), new byte[] {9});

    KeyedRow back = KeyedRow.unpack(new KeyedRow(KEY, row).pack());

    assertThat(back).usingRecursiveComparison().isEqualTo(new KeyedRow(KEY, row));
  }

  @Test
  void anEditComesBackWithTheValuesThatItKeeps() {
    KeyedEdit edit = new KeyedEdit(KEY, new RowEdit<>(EditKind.ADD));
    edit.kept = Cells.parse("4:Oslo-");

    assertThat(KeyedEdit.unpack(edit.pack())).usingRecursiveComparison().isEqualTo(edit);
  }
}
