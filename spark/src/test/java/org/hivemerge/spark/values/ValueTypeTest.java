package org.hivemerge.spark.values;

import static org.assertj.core.api.Assertions.assertThat;

import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Cells;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int                        | -7                            | -7
      decimal(5,2)               | 1.5                           | 1.5
      double                     | 0x1.8p0                       | 1.5
      string                     | a"b                           | "a\\"b"
      date                       | 1582-10-04                    | "1582-10-04"
      timestamp                  | 2026-03-08 02:30:00.123456789 | "2026-03-08 02:30:00.123456789"
      array<int>                 | 1:1-                          | [1,null]
      struct<a:int,b:array<int>> | 1:73:1:2                      | {"a":7,"b":[2]}
      """)
  void aCellComesBackAndPrintsAsInHive(String hiveType, String cell, String json) {
    ValueType type = ValueType.of(new Column("c", ColumnType.parse(hiveType)));

    Object value = type.ofCell(cell);

    assertThat(type.cell(value)).isEqualTo(Cells.holding(cell));
    assertThat(type.json(value)).isEqualTo(json);
  }
}
