package org.hivemerge.it.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.Servers;
import org.hivemerge.it.docs.SparkGuides;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each guide's examples for Spark give the results that the guide states for Hive. */
class GuidesIT extends BothEnginesTest {
  private static final List<String> DATABASES = List.of("dw", "stg");

  @ParameterizedTest
  @MethodSource("org.hivemerge.it.docs.SparkGuides#all")
  void theExamplesGiveTheStatedResults(SparkGuides.Guide guide) throws Exception {
    for (SparkClient spark : List.of(spark3, spark4)) {
      use(spark);
      for (String name : DATABASES) {
        sql("CREATE DATABASE " + name);
        spark.run("CREATE DATABASE IF NOT EXISTS spark_catalog." + name);
      }
      sql("USE dw");
      spark.run("USE spark_catalog.dw");
      try {
        guide.followIn(this);
      } finally {
        awaitNoTransaction();
        for (String name : DATABASES) {
          sql("DROP DATABASE " + name + " CASCADE");
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      debezium   | customer_topic (message) AS VALUES '{"op":"u","before":{"id":2},"after":{"id":1,"name":"Ann"},"source":{"ts_ms":1767225660250,"lsn":5}}'
      goldengate | goldengate_topic (message) AS VALUES '{"op_type":"I","op_ts":"2026-01-01 00:01:00.250000","pos":"01","after":{"ID":1,"NAME":"Ann"}}'
      dms        | dms_files (op, changed_at, id, name, city, change_seq, bi_id) AS VALUES ('U', '2026-01-01 00:01:00.25', '1', 'Ann', '__null', '7', '2')
      sql-server | customer_ct (id, name, city, `__$start_lsn`, `__$command_id`, `__$operation`) AS VALUES (1, 'Ann', 'Oslo', X'01', 1, 2)
      """)
  void theViewOfAChangeFeedIsSparkSqlToo(String feed, String rows) throws Exception {
    String time =
        Files.readString(Servers.HOME.resolve("docs/guides/change-feeds.md"))
            .lines()
            .filter(line -> line.startsWith("TIMESTAMP_NTZ"))
            .findAny()
            .get();
    List<String> script = HqlScript.statements(Servers.script("examples/" + feed + ".hql"));
    String view =
        script
            .get(0)
            .replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW")
            .replaceFirst("(?s)TIMESTAMP '1970.*(?= AS changed_at)", time);
    String arguments =
        script.stream()
            .skip(1)
            .map(setting -> setting.replaceFirst("(?s).*?merge\\.(\\w+)=(.*)", "$1 => \"$2\""))
            .collect(Collectors.joining(", "));

    for (SparkClient spark : List.of(spark3, spark4)) {
      spark.run(
          "CREATE OR REPLACE TABLE customer (id INT, name STRING, city STRING, row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP)");
      spark.run("CREATE TEMPORARY VIEW " + rows);
      spark.run(
          "CREATE TEMPORARY VIEW lsn_time_mapping (start_lsn, tran_end_time) AS VALUES (X'01', TIMESTAMP_NTZ '2026-01-01 00:01:00.25')");
      spark.run(view);
      spark.run("CALL hive_merge.merge(" + arguments + ")");

      assertThat(sql("SELECT id, name, CAST(valid_from AS STRING) FROM customer"))
          .containsExactly("1|Ann|2026-01-01 00:01:00.25");
    }
  }
}
