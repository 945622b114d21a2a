package org.hivemerge.core.columns;

import static org.assertj.core.api.Assertions.assertThat;

import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.Column.Layout;
import org.hivemerge.core.schema.ColumnType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int           | bigint         | safe
          int           | decimal(12,2)  | safe
          decimal(8,2)  | decimal(10,3)  | watched
          float         | double         | safe
          char(3)       | varchar(3)     | safe
          timestamp     | string         | safe
          date          | timestamp      | watched
          void          | date           | safe
          array<int>    | ARRAY<INT>     | safe
          date          | date           | watched
          array<date>   | array<date>    | watched
          struct<date:int> | struct<date:int> | safe
          bigint        | int            | watched
          int           | decimal(11,2)  | watched
          decimal(8,2)  | decimal(8,3)   | watched
          decimal(8,2)  | decimal(20,1)  | watched
          bigint        | double         | watched
          double        | float          | watched
          string        | varchar(65535) | watched
          int           | varchar(3)     | watched
          binary        | string         | watched
          string        | boolean        | watched
          timestamp     | date           | watched
          bigint        | timestamp      | impossible
          date          | int            | impossible
          binary        | int            | impossible
          array<int>    | array<bigint>  | impossible
          struct<a:int> | struct<b:int>  | impossible
          array<int>    | string         | impossible
          """)
  void watchesEveryCastThatCanLose(String from, String to, String expected) {
    Cast cast = cast(from, to, Layout.PLAIN);

    assertThat(!cast.isPossible() ? "impossible" : cast.canLose() ? "watched" : "safe")
        .isEqualTo(expected);
  }

  @Test
  void watchesTextPartitionsForEmptyText() {
    assertThat(cast("string", "string", Layout.PARTITION).canLose()).isTrue();
    assertThat(cast("string", "string", Layout.PLAIN).canLose()).isFalse();
  }

  @Test
  void quotesTheFieldsOfStructs() {
    assertThat(ColumnType.parse("map<string,struct<date:date,b:decimal(8,2),c:struct<d:int>>>"))
        .hasToString("map<string,struct<`date`:date,`b`:decimal(8,2),`c`:struct<`d`:int>>>");
  }

  private static Cast cast(String from, String to, Layout layout) {
    return new Cast(ColumnType.parse(from), new Column("c", ColumnType.parse(to), layout));
  }
}
