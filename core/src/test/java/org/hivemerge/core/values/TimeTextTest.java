package org.hivemerge.core.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2026-01-31                         | 2026-01-31T00:00
      ' 2026-1-3  6:5 '                  | 2026-01-03T06:05
      2026-01-31 06:30:12,5              | 2026-01-31T06:30:12.5
      2026-01-31t06:30:12.123456789000z  | 2026-01-31T06:30:12.123456789
      2026-01-31T00:30:00 +01:00         | 2026-01-30T23:30
      2026-07-01 12:00 Europe/Oslo       | 2026-07-01T10:00
      """)
  void readsTheUsualSpellings(String text, LocalDateTime time) {
    assertThat(TimeText.parse(text)).isEqualTo(time);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "26-01-31",
        "12026-01-31",
        "2026-01",
        "2026-02-30",
        "2026-01-311",
        "2026-01-31T",
        "2026-01-31Z",
        "2026-01-31 06",
        "2026-01-31 24:00",
        "2026-01-31 06:30:",
        "2026-01-31 06:30.5",
        "2026-01-31 06:30:12.",
        "2026-01-31 06:30:12.1234567891",
        "2026-01-31 06:30 CET",
        "2026-01-3٣"
      })
  void readsNothingElse(String text) {
    assertThat(TimeText.parse(text)).isNull();
  }
}
