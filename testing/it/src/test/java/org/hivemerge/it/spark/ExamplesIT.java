package org.hivemerge.it.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.cli.demo.SparkDemo;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExamplesIT extends SparkTest {
  @Tag("core")
  @Test
  void theDemoEndsWithWhatHiveReads() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    new SparkDemo(session, spark3, new PrintStream(printed, true, UTF_8)).run();

    assertThat(printed.toString(UTF_8).replaceAll(" +", " "))
        .contains("ratings\n 1 Amara Abuja 4.7\n 3 Chen Taipei 4.8\n 4 Dara Lima 5.0\n");
    sql("DROP DATABASE rides CASCADE");
  }

  @ParameterizedTest
  @EnumSource
  void theManualsFirstExampleGivesItsTable(SparkRelease release) throws Exception {
    String page = Files.readString(Servers.HOME.resolve("docs/guides/spark-sql.md"));
    Matcher example =
        Pattern.compile("(?s)```sql\n(.*?);\n```.*?\\|---\\|\n(.*?)\n\n").matcher(page);
    assertThat(example.find()).isTrue();

    for (String statement : example.group(1).split(";\n", -1)) {
      spark(release).run(statement);
    }

    assertThat(
            sql("SELECT * FROM rides.driver").stream()
                .map(row -> "| " + row.replace("|", " | ") + " |"))
        .containsExactlyInAnyOrderElementsOf(example.group(2).lines().toList());
    awaitNoTransaction();
    sql("DROP DATABASE rides CASCADE");
  }
}
