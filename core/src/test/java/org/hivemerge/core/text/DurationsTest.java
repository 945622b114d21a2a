package org.hivemerge.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "26h",
        " 26 H ",
        "26 hours",
        "26hrs",
        "1d2h",
        "1 day 2 hours",
        "1560m",
        "1560 min",
        "93600s",
        "PT26H",
        "P1DT2H"
      })
  void readsTheUsualSpellings(String text) {
    assertThat(Durations.parse(text)).isEqualTo(Duration.ofHours(26));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "26", "-1h", "1.5h", "1 month", "P1M", "500ms", "h", "99999999999999999999d"})
  void guessesNothing(String text) {
    assertThat(Durations.parse(text)).isNull();
  }
}
