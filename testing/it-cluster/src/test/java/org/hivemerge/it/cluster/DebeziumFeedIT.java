package org.hivemerge.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.cluster.node.Await;
import org.hivemerge.it.cluster.node.Jvms;
import org.hivemerge.it.cluster.node.Postgres;
import org.hivemerge.it.cluster.node.Program;
import org.hivemerge.it.cluster.node.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Debezium's own engine reads PostgreSQL, and scripts/examples/debezium.hql merges its messages.
 */
class DebeziumFeedIT extends ClusterTest {
  /** It does not compress, so PostgreSQL stores it apart from its row. */
  private static final String LARGE =
      "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) n)";

  @TempDir Path folder;
  private int merged;
  private int lastMark;

  @Test
  void theTargetEqualsTheDatabase() throws Exception {
    Postgres.run("postgres", "CREATE DATABASE shop");
    change(
        "CREATE TABLE customer (id INT PRIMARY KEY, name TEXT, credit NUMERIC(22,2))",
        "INSERT INTO customer VALUES (1, 'Zoë \"Z\" \\', 123456789012345678.91), (2, "
            + LARGE
            + ", 0.1), (3, NULL, NULL), (4, "
            + LARGE
            + ", -5)");
    alice.run(
        "CREATE TABLE customer (id INT, name STRING, credit DECIMAL(22,2), row_hash BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP)"
            + ACID);
    try (Program unused = capture()) {
      Await.until("the snapshot is complete", () -> messages().size() == 4);
      change(
          "UPDATE customer SET credit = credit + 0.01 WHERE id <= 2",
          "UPDATE customer SET id = 30 WHERE id = 3");
      assertMergedAlike();
      assertThat(messages()).anyMatch(message -> message.contains("__debezium_unavailable_value"));

      change(
          "ALTER TABLE customer REPLICA IDENTITY FULL",
          "UPDATE customer SET id = 40 WHERE id = 4",
          "DELETE FROM customer WHERE id = 1",
          "BEGIN; UPDATE customer SET name = 'a' WHERE id = 30; UPDATE customer SET name = 'b' WHERE id = 30; COMMIT");
      assertMergedAlike();

      change(
          "BEGIN; INSERT INTO customer VALUES (5, 'gone', 1); TRUNCATE customer; INSERT INTO customer VALUES (2, 'back', 1); COMMIT");
      assertMergedAlike();
    }
  }

  private Program capture() throws Exception {
    return Jvms.on(
        "testing/runtimes/debezium",
        "debezium",
        Map.of(),
        Path.of(getClass().getResource("Capture.java").toURI()).toString(),
        folder.resolve("topic").toString(),
        "name=shop",
        "topic.prefix=shop",
        "connector.class=io.debezium.connector.postgresql.PostgresConnector",
        "plugin.name=pgoutput",
        "offset.storage.file.filename=" + folder.resolve("offsets"),
        "database.hostname=127.0.0.1",
        "database.user=hive",
        "database.dbname=shop",
        "skipped.operations=none",
        "decimal.handling.mode=string");
  }

  private void assertMergedAlike() throws Exception {
    String mark = "mark " + ++lastMark;
    change("INSERT INTO customer VALUES (%d, '%s', 0)".formatted(100 + lastMark, mark));
    Await.until("Debezium has caught up", () -> messages().toString().contains(mark));
    List<String> all = messages();
    stage("message STRING", all.subList(merged, all.size()).toArray(String[]::new));
    merged = all.size();
    alice.run("CREATE OR REPLACE VIEW customer_topic AS SELECT * FROM src");

    alice.runAll(
        Session.statements("examples/debezium.hql").stream()
            .map(
                statement ->
                    statement.replace(
                        "END AS name,",
                        "END AS name, get_json_object(image, '$.credit') AS credit,"))
            .toList());
    alice.runScript("merge.hql");

    assertThat(alice.run("SELECT id, md5(name), credit FROM customer WHERE valid_to IS NULL"))
        .containsExactlyInAnyOrderElementsOf(
            Postgres.run("shop", "SELECT id, md5(name), credit FROM customer"));
  }

  private static void change(String... statements) throws Exception {
    Postgres.run("shop", statements);
  }

  private List<String> messages() throws IOException {
    Path topic = folder.resolve("topic");
    String text = Files.exists(topic) ? new String(Files.readAllBytes(topic), UTF_8) : "";
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }
}
