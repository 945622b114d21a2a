package org.hivemerge.core.values;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CleaningTest {
  @Test
  void trimDropsEveryKindOfWhiteSpaceButOnlyAroundTheText() {
    assertThat(new Cleaning(true, false).apply("\uFEFF\t\u00A0New  York \r"))
        .isEqualTo("New  York");
    assertThat(new Cleaning(true, false).apply("  ")).isEmpty();
  }

  @Test
  void spacesAreBlankOnlyOnceTheyAreTrimmed() {
    assertThat(new Cleaning(false, true).apply("")).isNull();
    assertThat(new Cleaning(false, true).apply(" ")).isEqualTo(" ");
    assertThat(new Cleaning(true, true).apply(" ")).isNull();
  }
}
