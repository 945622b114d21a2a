package org.hivemerge.it.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.List;
import org.hivemerge.cli.demo.Demo;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DemoIT extends HiveTest {
  @Test
  @Tag("exhaustive")
  void theTableAsOfEachDateIsThatDatesFile() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    new Demo(session, Servers.HOME, hive.folder(), new PrintStream(printed, true, UTF_8)).run();

    for (String date :
        List.of("2020-10-06", "2021-10-22", "2022-11-29", "2024-10-04", "2026-07-17")) {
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
            "2020-10-06 425 0 425 0 0 0",
            "2022-11-29 419 0 2 13 404 7",
            "Europe/Kiev 2020-10-06 2022-11-29 UA",
            "Europe/Kyiv 2022-11-29 2024-10-04 UA",
            "Europe/Kyiv 2024-10-04 NULL UA",
            "on 2022-01-01",
            "\n Europe/Kiev, Europe/Simferopol, Europe/Uzhgorod, Europe/Zaporozhye\n",
            "on 2023-01-01",
            "\n Europe/Kyiv, Europe/Simferopol\n",
            "changes nothing",
            "2026-07-17 418 0 0 0 418 0");
  }
}
