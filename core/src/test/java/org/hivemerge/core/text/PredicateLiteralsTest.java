package org.hivemerge.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PredicateLiteralsTest {
  @Test
  void findsTextsAndNumbersButNoPartOfAName() {
    assertThat(PredicateLiterals.in("id2 IN (7, -1.5, 9L) OR `a 3` = 'it\\'s 4'"))
        .containsExactly("'7'", "'-1.5'", "'9'", "'it\\'s 4'");
  }

  @Test
  void onlyAWordOutsideQuotesAsksForNull() {
    assertThat(PredicateLiterals.asksForNull("lower(`null`) = 'is null'")).isFalse();
    assertThat(PredicateLiterals.asksForNull("a = 1 AND b IS NULL")).isTrue();
    assertThat(PredicateLiterals.asksForNull("NOT a <=> 1")).isTrue();
  }
}
