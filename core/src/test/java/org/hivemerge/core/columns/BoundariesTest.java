package org.hivemerge.core.columns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.time.LocalDateTime;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.schema.ColumnType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundariesTest {
  @ParameterizedTest
  @CsvSource({
    "string,    yyyy-MM-dd,          day,         2026-02-28",
    "int,       yyyyMMdd,            day,         20260228",
    "bigint,    yyyyMMddHHmmss,      second,      20260228235959",
    "bigint,    yyyyMMddHHmmssSSS,   millisecond, 20260228235959999",
    "char(19),  yyyy-MM-ddTHH:mm:ss, day,         2026-02-28T00:00:00",
    "string,    yyyy/MM/dd,          ,            2026/03/01",
    "date,      ,                    day,         2026-02-28",
    "timestamp, ,                    microsecond, 2026-02-28T23:59:59.999999"
  })
  void anEndIsWrittenInTheTablesWayAndReadBack(
      String type, String format, String unit, String stored) {
    Boundaries boundaries = boundaries(type, format, unit);
    LocalDate day = LocalDate.of(2026, 3, 1);
    Object time = boundaries.type().equals(ColumnType.DATE) ? day : day.atStartOfDay();

    assertThat(boundaries.writeEnd(time)).hasToString(stored);
    assertThat(boundaries.readEnd(boundaries.writeEnd(time))).isEqualTo(time);
    assertThat(boundaries.readStart(boundaries.writeStart(time))).isEqualTo(time);
    assertThat(boundaries.writeEnd(null).toString()).startsWith("9999");
    assertThat(boundaries.readEnd(boundaries.writeEnd(null))).isNull();
  }

  @Test
  void aTimeIsCutToTheUnitOrElseToTheFormat() {
    LocalDateTime time = LocalDateTime.of(2026, 3, 1, 6, 30, 15, 123_456_789);

    assertThat(boundaries("timestamp", null, "millisecond").cut(time))
        .isEqualTo(time.withNano(123_000_000));
    assertThat(boundaries("string", "yyyy-MM-dd HH:mm:ss", null).cut(time))
        .isEqualTo(time.withNano(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "2026-02-30", "2026-2-3", "20260203", "2026-02-03 00:00:00"})
  void aBoundaryInAnotherFormIsRefused(String stored) {
    assertThatThrownBy(() -> boundaries("string", "yyyy-MM-dd", null).readStart(stored))
        .hasMessageStartingWith("MERGE_BAD_TARGET")
        .hasMessageContaining("'" + stored + "'");
  }

  private static Boundaries boundaries(String type, String format, String unit) {
    return new Boundaries(
        ColumnType.parse(type),
        format == null ? null : new TimeFormat(format),
        unit == null ? null : EndUnit.named(unit),
        AsOf.parse(Option.OPEN_END, "9999-12-31"));
  }
}
