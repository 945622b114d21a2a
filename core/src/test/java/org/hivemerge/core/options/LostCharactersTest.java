package org.hivemerge.core.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LostCharactersTest {
  private static final Map<String, String> VARIABLES =
      Map.of("merge.target", "t", "merge.key", "id");

  @Test
  void aDefaultIsRefusedOnlyIfItsCharactersAreLost() {
    Map<String, String> stored = new HashMap<>(Map.of("merge.delete_when", "op IN ('删', '?')"));
    LostCharacters.addSampleTo(stored);
    assertThat(deleteWhen(VARIABLES, stored)).isEqualTo("op IN ('删', '?')");

    stored.replaceAll((name, value) -> value.replace('删', '?'));

    assertThatThrownBy(() -> deleteWhen(VARIABLES, stored))
        .hasMessageContainingAll(
            "MERGE_BAD_OPTION: merge.delete_when",
            "question marks",
            "unset the property hive_merge.characters");
    Map<String, String> given = new HashMap<>(VARIABLES);
    given.put("merge.delete_when", "op = '删'");
    assertThat(deleteWhen(given, stored)).isEqualTo("op = '删'");

    stored.put("merge.delete_when", "op IN ('\\u5220', '?')");
    stored.remove("hive_merge.characters");
    assertThat(deleteWhen(VARIABLES, stored)).isEqualTo("op IN ('\\u5220', '?')");
  }

  private static String deleteWhen(Map<String, String> variables, Map<String, String> properties) {
    return new GivenOptions(variables, "dw", table -> properties).get(Option.DELETE_WHEN);
  }
}
