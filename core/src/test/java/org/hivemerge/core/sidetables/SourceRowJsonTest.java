package org.hivemerge.core.sidetables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.junit.jupiter.api.Test;

class SourceRowJsonTest {
  private static final String ROW =
      """
      {"m":{-1:"id",2026-01-01:["}",{"id":1}]},"a\\"b":"x\\n\\u00e9\\\\","none":null,"word":"null","id":12345678901234567890.10}""";

  @Test
  void aFieldKeepsItsDigitsAndItsCharacters() {
    assertThat(text("id")).isEqualTo("12345678901234567890.10");
    assertThat(text("a\"b")).isEqualTo("x\n\u00e9\\");
    assertThat(text("word")).isEqualTo("null");
    assertThat(Stream.of("m", "none", "missing").map(SourceRowJsonTest::text)).containsOnlyNulls();
  }

  @Test
  void aKeyThatItsTypeCannotHoldIsLacking() {
    List<Column> key = List.of(new Column("id", ColumnType.BIGINT));

    assertThat(SourceRowJson.lacksKey(ROW, key)).isTrue();
    assertThat(SourceRowJson.lacksKey("{\"id\":\"12\"}", key)).isFalse();
    assertThat(SourceRowJson.lacksKey("not JSON {", key)).isTrue();
  }

  private static Object text(String name) {
    return SourceRowJson.valueOf(ROW, name, ColumnType.STRING);
  }
}
