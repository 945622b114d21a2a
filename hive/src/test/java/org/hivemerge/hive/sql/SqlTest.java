package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.text.StatementText.normalize;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.PlainCasts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlTest {
  @Test
  void keepsTextAsText() {
    assertThat(Sql.text("it's \\ ${x};\n")).isEqualTo("'it\\'s \\\\ $\\173x}\\073\\012'");
    assertThat(Sql.name("a`b")).isEqualTo("`a``b`");
  }

  @Property(seed = "1")
  void aLiteralSurvivesTheNormalizingOfItsStatement(
      @ForAll @Chars({' ', '\'', '"', '`', '\\', '-', 'a'}) String value) {
    String literal = Sql.text(value);

    assertThat(normalize(" SELECT\n" + literal + " -- " + value + "\n  x "))
        .isEqualTo("SELECT " + literal + " x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "2026-01-31 06:30 | date | DATE '2026-01-31'",
        "2026-1-5 | timestamp | TIMESTAMP '2026-01-05 00:00:00'",
        "-5 | int | -5L"
      })
  void writesATimeInItsColumnsType(String time, String type, String literal) {
    assertThat(
            Sql.literal(
                PlainCasts.apply(
                    AsOf.parse(Option.AS_OF, time)
                        .valueFor(new Column("c", ColumnType.parse(type))),
                    new Column("c", ColumnType.parse(type)).type())))
        .isEqualTo(literal);
  }
}
