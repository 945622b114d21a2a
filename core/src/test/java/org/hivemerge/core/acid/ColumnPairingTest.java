package org.hivemerge.core.acid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnPairingTest {
  @ParameterizedTest
  @CsvSource({
    "a b, a b, ALIKE",
    "A B, a b c, ALIKE",
    "a b c, a b, ALIKE",
    "_col0 _col1, a b, ALIKE",
    "b a, a b, MOVED",
    "b, a b, MOVED",
    "x a b, a b, MOVED",
    "a x, a b, RENAMED",
    "x y, a b c, RENAMED",
    "a b, old_a a, UNCLEAR"
  })
  void goesByTheNames(String file, String table, ColumnPairing pairing) {
    assertThat(ColumnPairing.of(List.of(file.split(" ", -1)), List.of(table.split(" ", -1))))
        .isEqualTo(pairing);
  }
}
