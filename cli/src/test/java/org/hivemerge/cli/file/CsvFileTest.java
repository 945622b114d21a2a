package org.hivemerge.cli.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvFileTest {
  private static final List<Column> TARGET =
      List.of(
          new Column("customer_id", ColumnType.BIGINT),
          new Column("address", ColumnType.STRING),
          new Column("price", ColumnType.parse("decimal(9,3)")));
  private static final List<List<String>> ROWS =
      List.of(List.of("1", "Elm St 1\nOslo; \"N\", é", "1.5"), List.of("2", "", ""));
  private static final String CLEAN =
      "customer_id,address,price\n1,\"Elm St 1\nOslo; \"\"N\"\", é\",1.5\n2,,\n";

  @TempDir Path folder;

  static Stream<String> sameRows() {
    String semicolons = "customer_id;address;price\n1;\"Elm St 1\nOslo; \"\"N\"\", é\";1.5\n2;;\n";
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r').strip(),
        semicolons,
        "sep=;\n" + semicolons + ";;\n\n",
        "Customers, January;;\n;;\n" + semicolons,
        CLEAN.replace("customer_id,address,price\n", "Customer ID , ADDRESS,\"Price\",,\n\n,,,,\n"),
        "\"customer_id\"\t\"address\"\t\"price\"\n\"1\"\t\"Elm St 1\nOslo; \"\"N\"\", é\"\t\"1.5\"\n2\t\t\n",
        ",customer_id,address,price\n, 1 , \"Elm St 1\nOslo; \"\"N\"\", é\" ,1.5\n,2,\"\",\n");
  }

  @ParameterizedTest
  @MethodSource
  void sameRows(String text) {
    Sheet sheet = sheet(text, null);

    assertThat(sheet.columns).containsExactly("customer_id", "address", "price");
    assertThat(sheet.rows).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      1,a,2                                           | no header that names the key customer_id
      customer_id,price,Price                         | two columns named 'price'
      customer_id,address/1,"a/b"/2,Elm St 1, Oslo    | a value in cell 3 on line 4
      customer_id,address/1,a//Total: 1               | 1 cell on line 4
      customer_id,address/1,a/2,"open/3,c             | stray quote in the row that starts on line 3
      customer_id,address/1,"5" disk"                 | stray quote in the row that starts on line 2
      customer_id,address/1,a/customer_id,address     | its header again on line 3
      customer_id,address/1.23457E+11,a               | without its last digits
      customer_id;price/1;1,5                         | --decimal-mark
      customer_id;price/1.000;1                       | number in the column customer_id on line 2
      customer_id,price/1,"1,234.5"                   | --decimal-mark
      """)
  void refusesWhatItCouldMisread(String lines, String cause) {
    assertThatThrownBy(() -> sheet(lines.replace('/', '\n'), null))
        .hasMessageStartingWith("MERGE_BAD_FILE: rows.csv ")
        .hasMessageContaining(cause);
  }

  @Test
  void theDecimalMarkConcernsOnlyNumbers() {
    assertThat(sheet("customer_id;address;price\n1.000;1,5;-1.234,5", ',').rows)
        .containsExactly(List.of("1000", "1,5", "-1234.5"));
    assertThat(sheet("customer_id;address;price\n1,000;1,5;1.234", '.').rows)
        .containsExactly(List.of("1000", "1,5", "1.234"));
    assertThatThrownBy(() -> sheet("customer_id;price\n1;1.5", ','))
        .hasMessageContaining("no number with a decimal comma");
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException {
    for (Charset encoding : List.of(Charset.forName("windows-1252"), StandardCharsets.UTF_16)) {
      Path file = Files.writeString(folder.resolve("rows.csv"), CLEAN, encoding);

      assertThatThrownBy(() -> CsvFile.read(file, UTF_8))
          .hasMessageContainingAll("MERGE_BAD_FILE", "--encoding");
      assertThat(CsvFile.read(file, encoding).sheet(List.of("customer_id"), TARGET, null).rows)
          .isEqualTo(ROWS);
    }
  }

  @Test
  void refusesAFileThatIsMissingOrTooLarge() throws IOException {
    Path file = folder.resolve("rows.csv");
    assertThatThrownBy(() -> CsvFile.read(file, UTF_8)).hasMessageContaining("is missing");

    Files.write(file, new byte[10_000_001]);
    assertThatThrownBy(() -> CsvFile.read(file, UTF_8)).hasMessageContaining("more than 10 MB");
  }

  private static Sheet sheet(String text, Character decimalMark) {
    return new CsvFile("rows.csv", text).sheet(List.of("customer_id"), TARGET, decimalMark);
  }
}
