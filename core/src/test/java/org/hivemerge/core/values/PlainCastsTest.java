package org.hivemerge.core.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;
import org.hivemerge.core.schema.ColumnType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlainCastsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "' 12 '|INT|12",
        "+1.0|TINYINT|1",
        "-128|TINYINT|-128",
        "1e3|SMALLINT|1000",
        "0e999999999|INT|0",
        ".5|DECIMAL(3,2)|0.50",
        "-0|DOUBLE|-0.0",
        "0.1|FLOAT|0.1",
        "NaN|DOUBLE|NaN",
        "off|BOOLEAN|FALSE",
        "2026-1-5|DATE|2026-01-05",
        "2026-01-05T06:30:00.120+01:00|TIMESTAMP|2026-01-05 05:30:00.12",
        "'ab  '|CHAR(3)|ab",
        "😀😀|VARCHAR(2)|😀😀"
      })
  void aTextKeepsItsMeaning(String text, String type, String printed) {
    ColumnType to = ColumnType.parse(type);
    Object cast = PlainCasts.apply(text, to);

    assertThat(PlainCasts.print(cast)).isEqualTo(printed);
    assertThat(Losses.isSpoiltByCast(text, cast, to.isPadded())).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1.9|INT",
        "128|TINYINT",
        "''|INT",
        "1e999999999|BIGINT",
        "1e-999999999|DECIMAL(8,2)",
        "9.995|DECIMAL(3,2)",
        "Infinity|DECIMAL(8,2)",
        "1e400|DOUBLE",
        "1.5d|DOUBLE",
        "16777217|FLOAT",
        "2026-02-30|DATE",
        "2026-01-05 06:30|DATE",
        "abc|VARCHAR(2)"
      })
  void aTextThatDoesNotFitIsALoss(String text, String type) {
    assertThat(Losses.isSpoiltByCast(text, PlainCasts.apply(text, ColumnType.parse(type)), false))
        .isTrue();
  }

  @Test
  void aCellGivesItsValueBackAndIgnoresTheScale() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      BigDecimal number = BigDecimal.valueOf(random.nextInt(2001) - 1000, 2);
      Map<String, Object> values =
          Map.of(
              "DECIMAL(8,2)", number,
              "BIGINT", BigDecimal.valueOf(random.nextInt(100) * 10L),
              "DOUBLE", Double.longBitsToDouble(random.nextLong()),
              "FLOAT", Float.intBitsToFloat(random.nextInt()),
              "BOOLEAN", random.nextBoolean(),
              "STRING", "é" + i,
              "DATE", LocalDate.ofEpochDay(random.nextInt(1_000_000) - 700_000),
              "TIMESTAMP",
                  LocalDateTime.ofEpochSecond(
                      random.nextInt(), random.nextInt(1_000_000_000), ZoneOffset.UTC));

      values.forEach(
          (type, value) ->
              assertThat(CellText.read(CellText.of(value), ColumnType.parse(type)))
                  .isEqualTo(value));
      assertThat(CellText.of(number.setScale(6))).isEqualTo(CellText.of(number));
    }
  }

  /** A space before a text keeps it from the quick way. */
  @Test
  void theUsualTimesAreReadAsAllOthersAre() {
    Random random = new Random(17);
    String letters = "0123456789-: T+é";
    for (int i = 0; i < 20_000; i++) {
      char[] text = (i % 2 == 0 ? "2024-02-29 23:59:59" : "1999-12-31").toCharArray();
      for (int changes = random.nextInt(3); changes > 0; changes--) {
        text[random.nextInt(text.length)] = letters.charAt(random.nextInt(letters.length()));
      }
      assertThat(TimeText.parse(new String(text)))
          .isEqualTo(TimeText.parse(" " + new String(text)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-10_000, -1, 0, 1, 1582, 9999, 10_000})
  void aCellHoldsAnyYear(int year) {
    LocalDateTime time = LocalDateTime.of(year, 1, 2, 3, 4, 5, 6);
    assertThat(CellText.read(CellText.of(time), ColumnType.TIMESTAMP)).isEqualTo(time);
    assertThat(CellText.read(CellText.of(time.toLocalDate()), ColumnType.DATE))
        .isEqualTo(time.toLocalDate());
  }
}
