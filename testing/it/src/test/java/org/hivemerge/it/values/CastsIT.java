package org.hivemerge.it.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.hivemerge.it.OnlyInHive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnHivesTables
public class CastsIT extends HiveTest {
  @Test
  @Tag("exhaustive")
  void anotherSpellingIsNoChangeAndALostValueIsRefused() throws Exception {
    createTarget("id INT, price DECIMAL(8,2), code VARCHAR(3)" + HISTORY);
    String text = "id STRING, price STRING, code STRING";
    stage(text, "1|1.25|abc");
    merge("as_of=2026-01-01");
    assertThat(target("id, price, code, valid_from, valid_to"))
        .containsExactly("1|1.25|abc|2026-01-01|NULL");

    stage(text, "01|1.250|abc");
    assertWritesNothing("1|0|0|0|1|0|0|0", "as_of=2026-01-02");
    stage(text, "1|1,25|abc");
    assertRefused("MERGE_LOSSY_CAST", List.of("price DECIMAL(8,2) cannot hold '1,25' at key 1"));
    stage(text, "1|1.25|abcd");
    assertRefused("MERGE_LOSSY_CAST", List.of("code VARCHAR(3) cannot hold 'abcd'"));
    stage(text, "null|1.25|abc");
    assertRefused(
        "MERGE_LOSSY_CAST", List.of("id INT cannot hold 'null'", "serialization.null.format"));

    stage(text, "1|null|abc");
    sql("ALTER TABLE src SET TBLPROPERTIES ('serialization.null.format'='null')");
    assertWritesNothing("1|0|0|1|0|0|0|0", "dry_run=true");
  }

  @Test
  void convertsBetweenTypesWithoutFalseAlarms() throws Exception {
    createTarget(
        """
        id BIGINT, a BOOLEAN, b TINYINT, c FLOAT, d DOUBLE, e DATE, f TIMESTAMP, g CHAR(4), h INT,
        i DECIMAL(4,1), j FLOAT, k DATE, l VARCHAR(5), m STRING, n BOOLEAN, o TIMESTAMP,
        p DECIMAL(30,10), row_hash BIGINT""");
    stage(
        """
        id INT, a STRING, b STRING, c STRING, d STRING, e STRING, f STRING, g STRING, h DOUBLE,
        i DECIMAL(12,4), j DOUBLE, k TIMESTAMP, l INT, m CHAR(5), n INT, o DATE, p DECIMAL(8,2)""",
        "1|FALSE|-128|0.1|6.02e23|2026-01-05|2020-03-08 02:30:00.5|ab |3.0|12.5|0.1"
            + "|2026-01-05 00:00:00|12345|xy|1|2026-01-05|1.25",
        "2");

    assertThat(merge("scd=1")).isEqualTo("2|0|2|0|0|0|0|0");

    assertThat(
            sql(
                "SELECT a, b, c, d, e, CAST(f AS STRING), length(g), h, i, j, k, l, m, n,"
                    + " CAST(o AS STRING), CAST(p AS DOUBLE) FROM tgt WHERE id = 1"))
        .containsExactly(
            "false|-128|0.1|6.02E23|2026-01-05|2020-03-08 02:30:00.5|2|3|12.5|0.1|2026-01-05|12345|xy"
                + "|true|2026-01-05 00:00:00|1.25");
    assertThat(target("row_hash = row_hash(id, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)"))
        .containsExactly("true", "true");
  }

  @Test
  @Tag("exhaustive")
  void aLongDecimalBecomesTextWithAllItsDigits() throws Exception {
    createTarget("id INT, large STRING, small STRING, code VARCHAR(4), row_hash BIGINT");
    options.put("scd", "1");
    String large = "9".repeat(38);
    String small = "-0." + "9".repeat(38);
    Path rows =
        stage(
            "id INT, large DECIMAL(38,0), small DECIMAL(38,38), code DECIMAL(38,0)",
            String.join("|", "1", large, small, "7"));

    merge();

    assertThat(target("large, small, code")).containsExactly(large + "|" + small + "|7");
    write(rows, "1|1|0|" + large);
    assertRefused("MERGE_LOSSY_CAST", List.of("code VARCHAR(4) cannot hold"));
  }

  /** A merge names only a few values, so its check is called directly, on Hive's real casts. */
  @Test
  @OnlyInHive
  void noticesEachWayInWhichHiveSpoilsAValue() throws Exception {
    List<String> spoilt =
        List.of(
            "STRING|1.9|INT",
            "STRING||INT",
            "STRING|nope|BOOLEAN",
            "STRING|f|BOOLEAN",
            "STRING|1.255|DECIMAL(8,2)",
            "STRING|1e400|DOUBLE",
            "STRING|2026-02-30|DATE",
            "STRING|2026-01-05 06:30:00|DATE",
            "STRING|2026-01-05T06:30:00+02:00|TIMESTAMP",
            "STRING|abcde|CHAR(4)",
            "BIGINT|3000000000|INT",
            "BIGINT|9007199254740993|DOUBLE",
            "INT|300|TINYINT",
            "INT|2|BOOLEAN",
            "INT|1000|DECIMAL(4,2)",
            "DOUBLE|1.5|BIGINT",
            "DOUBLE|3.141592653589793|FLOAT",
            "DECIMAL(8,3)|1.255|DECIMAL(8,2)",
            "TIMESTAMP|2026-01-05 06:30:00|DATE");
    List<String> columns = new ArrayList<>();
    List<String> values = new ArrayList<>();
    List<String> checks = new ArrayList<>();
    for (String example : spoilt) {
      String[] parts = example.split("\\|", -1);
      String column = "c" + columns.size();
      columns.add(column + " " + parts[0]);
      values.add(parts[1]);
      checks.add(
          "substr(merge_loss('%s', %s, CAST(%2$s AS %s)), 1, %d)"
              .formatted(example, column, parts[2], example.length()));
    }
    stage(String.join(", ", columns), String.join("|", values));

    for (String fetchConversion : List.of("more", "none")) {
      sql("SET hive.fetch.task.conversion=" + fetchConversion);
      assertThat(session.run("SELECT " + String.join(", ", checks) + " FROM src").get(0))
          .isEqualTo(spoilt);
    }
  }
}
