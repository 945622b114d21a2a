package org.hivemerge.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.List;
import org.hivemerge.cli.Demo;
import org.junit.jupiter.api.Test;

class DemoIT extends HiveTest {
  @Test
  void theTableAsOfEachDateIsThatDatesFile() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    new Demo(session, Servers.HOME, hive.folder(), new PrintStream(printed, true, UTF_8)).run();

    for (String date :
        List.of("2014-03-07", "2017-02-28", "2020-04-23", "2023-03-22", "2026-03-01")) {
      List<String> rows =
          sql(
              """
              SELECT concat_ws('\\t', country, coordinates, name, remark) FROM tz.zones
              WHERE valid_from <= DATE '%s' AND (valid_to IS NULL OR valid_to > DATE '%1$s')"""
                  .formatted(date));
      assertThat(rows)
          .containsExactlyInAnyOrderElementsOf(
              Files.readAllLines(Servers.HOME.resolve("test-data/tz/" + date + ".tsv")));
    }
    assertThat(printed.toString(UTF_8).replaceAll(" +", " "))
        .containsSubsequence(
            "2014-03-07 415 0 415 0 0 0",
            "Europe/Kiev",
            " 2023-03-22 UA",
            "Europe/Kyiv 2023-03-22 NULL UA",
            "changes nothing",
            "2026-03-01 418 0 0 0 418 0");
  }
}
