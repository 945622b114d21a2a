package org.hivemerge.core.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.text.StatementText.normalize;

import org.hivemerge.core.hash.Digest;
import org.junit.jupiter.api.Test;

class StatementTextTest {
  @Test
  void dropsLayoutButNothingInsideQuotes() {
    assertThat(
            normalize(
                "-- it's a note\r\nINSERT\tINTO `a  b\\`  -- x\n VALUES ('\\'  --',  \"'  \") --"))
        .isEqualTo("INSERT INTO `a  b\\` VALUES ('\\'  --', \"'  \")");
    assertThat(normalize("SELECT 1 - -1, 'open\\")).isEqualTo("SELECT 1 - -1, 'open\\");
  }

  @Test
  void theDigestNeverChanges() {
    // The first half of the example in FIPS 180.
    assertThat(Digest.of("abc")).isEqualTo("ba7816bf8f01cfea414140de5dae2223");
  }
}
