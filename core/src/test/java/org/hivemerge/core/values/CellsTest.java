package org.hivemerge.core.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CellsTest {
  @Test
  void theEncodingIsFrozen() {
    Cells cells =
        new Cells(List.of(Cells.holding("Oslo"), Cells.holding(null), "?", "*", Cells.holding("")));

    assertThat(cells).hasToString("4:Oslo-?*0:");
    assertThat(cells.is(5, Cells.UNKNOWN)).isTrue();
  }

  @Property(seed = "1")
  void anyValuesComeBack(@ForAll List<String> values) {
    String text =
        new Cells(values.stream().map(value -> Cells.holding("3:-?" + value)).toList()).toString();

    assertThat(Cells.parse(text).size()).isEqualTo(values.size());
    for (int i = 0; i < values.size(); i++) {
      assertThat(Cells.parse(text).value(i))
          .isEqualTo("3:-?" + values.get(i))
          .isEqualTo(Cells.valueIn(text, i));
    }
  }
}
