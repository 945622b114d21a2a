package org.hivemerge.it.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command's --file. The unit tests have the forms that a file can take. */
class FileIT extends HiveTest {
  private Shell shell;

  @BeforeEach
  void unpack() throws Exception {
    shell = new Shell(hive);
  }

  @Test
  void everyCharacterOfACellArrives() throws Exception {
    createTarget("id INT, address STRING, price DECIMAL(9,2), row_hash BIGINT");
    String odd = "it's ${hivevar:x} -- \\N \\ \u0001 é😀";
    save(
        "\uFEFFCustomers;;\r\nID;Address;Price\r\n1;\"Elm St 1\nOslo\";1.234,50\r\n;;\r\n2;"
            + odd
            + ";\r\n");

    assertThat(command("run --key id --scd 1 --decimal-mark , --max-rejected 50% --json"))
        .contains("\"inserted\":2", "\"rejected\":0");

    assertThat(target("id, hex(address), price, price IS NULL"))
        .containsExactlyInAnyOrder(
            "1|" + hex("Elm St 1\nOslo") + "|1234.50|false", "2|" + hex(odd) + "|NULL|true");
  }

  @Test
  @Tag("exhaustive")
  void theOtherCommandsTakeAFileAndARerunIsSkipped() throws Exception {
    save("id,Full Name\n1,Ann\n2,Bo\n");
    assertThat(command("init --key id --scd 1 --apply"))
        .contains("`full_name` STRING")
        .doesNotContain("merge.source");
    String run =
        "run --json --run night --ledger " + hive.folder().resolve(database + "-ledger").toUri();
    assertThat(command(run)).contains("\"inserted\":2");
    assertThat(command(run)).contains("\"skipped\":true");
    assertThat(command("init --key id --scd 1"))
        .contains("ALTER TABLE")
        .doesNotContain("merge.source");

    save("id,Full Name\n1,Anna\n");
    assertThat(command("diff")).contains("Anna");
    assertThat(command("erase --json")).contains("\"erased_rows\":1");
    assertThat(target("id, full_name")).containsExactly("2|Bo");

    save("id,Full Name\n");
    assertThat(command("run --json")).contains("\"source_rows\":0");
  }

  @Test
  @Tag("exhaustive")
  void aFileOfTheLargestSizeArrivesWhole() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    save(
        IntStream.range(100_000, 500_000)
            .mapToObj(id -> id + ",a name of " + id + "\n")
            .collect(Collectors.joining("", "id,name\n", "")));

    command("run --key id --scd 1");

    assertThat(target("count(*), count(DISTINCT id), min(name = concat('a name of ', id))"))
        .containsExactly("400000|400000|true");
  }

  private void save(String text) throws IOException {
    Files.writeString(shell.folder().resolve("rows.csv"), text);
  }

  private String command(String arguments) throws Exception {
    return shell.succeed(
        "scripts/hive-merge %s --file rows.csv --target %s.tgt --url \"$URL\" --jar '%s'"
            .formatted(arguments, database, Servers.JAR.toUri()));
  }

  private static String hex(String text) {
    return HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8));
  }
}
