package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.it.Shell.Ended;
import org.hivemerge.sandbox.HiveRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What hive-merge init reads from real tables, and that merges then continue them. */
class InitIT extends HiveTest {
  private static Shell shell;

  @BeforeEach
  void unpack() throws Exception {
    if (shell == null) {
      shell = new Shell(hive);
    }
  }

  @Test
  @Tag("core")
  void aUsualDimensionIsContinuedAsItIs() throws Exception {
    createTarget(
        "customer_sk BIGINT, "
            + ID_NAME
            + ", start_date STRING, end_date STRING, cur CHAR(3), etl_batch STRING, updated_at TIMESTAMP");
    sql(
        """
        INSERT INTO tgt VALUES
          (701, 1, 'a', '1900-01-01', '2026-02-28', 'N', 'old', NULL),
          (703, 1, 'b', '2026-03-01', '9999-12-31', 'Y', 'old', NULL),
          (702, 2, 'a', '1900-01-01', '9999-12-31', 'Y', 'old', NULL)""");
    stage(ID_NAME, "1|c", "2|a", "3|a");

    assertThat(init("--apply").out())
        .contains(
            found(
                "valid_from=start_date",
                "valid_to=end_date",
                "time_format=yyyy-MM-dd",
                "open_end=9999-12-31",
                "inclusive_end=day",
                "current=cur",
                "current_values=Y,N",
                "first_from=1900-01-01",
                "version_id=customer_sk",
                "written_by=etl_batch",
                "written_at=updated_at"))
        .doesNotContain("merge.ignore");

    assertThat(merge("as_of=2026-04-01")).startsWith("3|0|1|1|1|0");
    assertThat(
            target(
                "id, name, start_date, end_date, rtrim(cur), customer_sk > 703, updated_at IS NULL"))
        .containsExactlyInAnyOrder(
            "1|a|1900-01-01|2026-02-28|N|false|true",
            "1|b|2026-03-01|2026-03-31|N|false|false",
            "1|c|2026-04-01|9999-12-31|Y|true|false",
            "2|a|1900-01-01|9999-12-31|Y|false|true",
            "3|a|1900-01-01|9999-12-31|Y|true|false");
  }

  @Test
  void mixedEndsAreRefusedAndNothingIsApplied() throws Exception {
    createTarget(ID_NAME + ", valid_from DATE, valid_to DATE");
    sql(
        """
        INSERT INTO tgt VALUES (1, 'a', '2026-01-01', '2026-01-31'), (1, 'b', '2026-02-01', NULL),
          (2, 'a', '2026-01-01', '2026-02-01'), (2, 'b', '2026-02-01', NULL)""");
    stage(ID_NAME);

    Ended refused = command("--apply");

    assertThat(refused.exitCode()).isEqualTo(3);
    assertThat(refused.err()).contains("MERGE_BAD_TARGET", "merge.inclusive_end");
    assertThat(sql("SHOW TBLPROPERTIES tgt")).noneMatch(line -> line.startsWith("merge."));
    assertThat(sql("DESCRIBE tgt")).hasSize(4);
  }

  /** The clocks of the server's zone jump at 07:00 UTC on 8 March. */
  @Test
  @Tag("exhaustive")
  void timesAreMeasuredExactlyAndColumnsWithADefaultStayIgnored() throws Exception {
    boolean hasSurrogateKeys = Servers.RELEASE == HiveRelease.HIVE4;
    createTarget(
        ID_NAME
            + ", `from` TIMESTAMP, `to` TIMESTAMP, is_current BOOLEAN, seen DATE DEFAULT CURRENT_DATE(), sk BIGINT"
            + (hasSurrogateKeys ? " DEFAULT SURROGATE_KEY()" : ""));
    sql(
        """
        INSERT INTO tgt VALUES
          (1, 'a', '1970-01-01 00:00:00', '2026-03-08 06:59:59.999999', false, NULL, 1),
          (1, 'b', '2026-03-08 07:00:00', '9999-12-31 23:59:59.999999', true, NULL, 2)""");
    stage(ID_NAME);

    assertThat(init("--json").out())
        .startsWith("{\"adopts\":true,\"applied\":false,\"script\":\"ALTER TABLE")
        .contains(
            "{\"option\":\"merge.inclusive_end\",\"value\":\"microsecond\",\"evidence\":",
            "\"merge.open_end\",\"value\":\"9999-12-31 23:59:59.999999\"",
            "\"merge.first_from\",\"value\":\"1970-01-01\"",
            "\"merge.current\",\"value\":\"is_current\"",
            "\"merge.ignore\",\"value\":\"`seen`" + (hasSurrogateKeys ? ", `sk`\"" : "\""));
  }

  @Test
  @Tag("exhaustive")
  void integersAreDatesOrPlainNumbers() throws Exception {
    createTarget(ID_NAME + ", valid_from INT, valid_to INT", "PARTITIONED BY (live INT)");
    sql("SET hive.exec.dynamic.partition.mode=nonstrict");
    sql("INSERT INTO tgt VALUES (1, 'a', 20260101, 20260228, 0), (1, 'b', 20260301, 99991231, 1)");
    stage(ID_NAME);
    assertThat(init("").out())
        .contains(
            found(
                "time_format=yyyyMMdd",
                "open_end=9999-12-31",
                "inclusive_end=day",
                "current_values=1,0"));

    sql("DROP TABLE tgt");
    createTarget(ID_NAME + ", valid_from BIGINT, valid_to BIGINT");
    sql("INSERT INTO tgt VALUES (1, 'a', 5, 9999), (1, 'b', 10000, 9223372036854775807)");
    assertThat(init("").out()).contains(found("open_end=9223372036854775807", "inclusive_end=1"));
  }

  @Test
  @Tag("exhaustive")
  void theFirstAndLastDaysOfTheCalendarAreReadAsTheyAre() throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql(
        """
        INSERT INTO tgt VALUES (1, 'a', NULL, '0001-01-01', '1969-12-31'),
          (1, 'b', NULL, '1970-01-01', '9999-12-31')""");
    stage(ID_NAME);

    assertThat(init("").out())
        .contains(found("first_from=0001-01-01", "open_end=9999-12-31", "inclusive_end=day"));
  }

  @Test
  @Tag("exhaustive")
  void aTableWithoutRowsOrWithoutStartsIsAdoptedAsItsOptionsSay() throws Exception {
    createTarget(ID_NAME + ", `hash` INT, end_date DATE");
    stage(ID_NAME);
    String[] conventions = found("valid_from=none", "ignore=`hash`");
    assertThat(init("--valid-to end_date").out()).contains(conventions);

    sql("INSERT INTO tgt VALUES (1, 'a', 7, '2026-01-01'), (1, 'b', 8, NULL)");
    assertThat(init("--valid-to end_date").out()).contains(conventions);
  }

  @Test
  @Tag("exhaustive")
  void aNewTableSuitsTheConventionsThatItIsGiven() throws Exception {
    stage(ID_NAME + ", dt DATE", "1|a|2026-01-01", "1|b|2026-02-01");

    assertThat(
            init("--snapshot-by dt --version-id sk --written-at at_time --written-by batch --current cur"
                    + " --current-values 1,0 --time-format yyyyMMdd --inclusive-end day --apply")
                .out())
        .contains("-- Left out, because they only date the source's rows: dt.");
    merge();

    assertThat(
            target("name, valid_from, valid_to, cur, sk IS NULL, at_time IS NULL, batch IS NULL"))
        .containsExactlyInAnyOrder(
            "a|20260101|20260131|0|false|false|false", "b|20260201|NULL|1|false|false|false");
  }

  private static String[] found(String... options) {
    return Stream.of(options)
        .map(option -> "-- Found merge." + option + ". ")
        .toArray(String[]::new);
  }

  private Ended init(String flags) throws Exception {
    Ended ended = command(flags);
    assertThat(ended.exitCode()).as(ended.err()).isZero();
    return ended;
  }

  private Ended command(String flags) throws Exception {
    return shell.run(
        "scripts/hive-merge init --url '%s' --jar '%s' --target tgt --source src --key id --scd 2 %s"
            .formatted(hive.url().replace("default", database), Servers.JAR.toUri(), flags));
  }
}
