package org.hivemerge.core.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.ledger.StatementText.normalize;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.hivemerge.core.plan.Sql;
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

  @Property(seed = "1")
  void keepsEveryLiteral(@ForAll @Chars({' ', '\'', '"', '`', '\\', '-', 'a'}) String value) {
    String literal = Sql.text(value);

    assertThat(normalize(" SELECT\n" + literal + " -- " + value + "\n  x "))
        .isEqualTo("SELECT " + literal + " x");
  }
}
