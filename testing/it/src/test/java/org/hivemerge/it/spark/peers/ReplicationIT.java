package org.hivemerge.it.spark.peers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hive 4.0.1's REPL DUMP and REPL LOAD, after Spark's writes. */
class ReplicationIT extends HiveTest {
  private static final int MAJOR_VERSION_BYTE = 7;
  private static final byte JAVA_17 = 61;

  @TempDir Path folder;

  @Override
  public EmbeddedHive server() throws Exception {
    Path classes =
        Servers.compileForServer(
            listenerForThisJava(),
            getClass(),
            "Notifications.java",
            "AlterPartitionsEvent.java",
            "AlterPartitionsMessage.java");
    return Servers.startWithMetastore(
        Map.of(
            "hive.metastore.transactional.event.listeners",
                getClass().getPackageName() + ".Notifications",
            "hive.metastore.event.db.notification.api.auth", "false",
            "hive.metastore.dml.events", "true",
            "hive.repl.rootdir", folder.resolve("dumps").toUri().toString(),
            "hive.repl.cm.enabled", "true",
            "hive.repl.cmrootdir", folder.resolve("replaced").toUri().toString(),
            "hive.repl.include.external.tables", "false"),
        classes);
  }

  @Test
  void aReplicaGetsAllThatSparkHasWritten() throws Exception {
    try (EmbeddedHive own = hive;
        EmbeddedSpark driver =
            EmbeddedSpark.beside(own, Servers.HOME, SparkRelease.SPARK3, Tuning.SMALL_DATA)) {
      sql("ALTER DATABASE " + database + " SET DBPROPERTIES ('repl.source.for'='replica')");
      createTarget(
          "id BIGINT, name STRING, row_hash BIGINT, valid_from INT, valid_to INT",
          "PARTITIONED BY (p STRING)");
      sql("CREATE TABLE flat (id BIGINT)" + ACID);
      replicate();
      SparkClient spark = driver.connect();
      spark.run("USE acid." + database);

      for (int seq = 1; seq <= 2; seq++) {
        spark.run(
            "CREATE OR REPLACE TEMPORARY VIEW src AS SELECT id, 'v%d' AS name, %1$d AS seq, concat('a/', id) AS p FROM range(%1$d)"
                .formatted(seq));
        spark.run(
            "CALL hive_merge.merge(target => 'tgt', source => 'src', key => 'id', scd => 2, sequence => 'seq')");
      }
      spark.run("INSERT INTO flat SELECT id FROM range(3)");
      spark.run("DELETE FROM flat WHERE id = 1");
      replicate();
      assertThat(sql("SELECT id, name, valid_to, p FROM replica.tgt"))
          .containsExactlyInAnyOrder("0|v1|2|a/0", "0|v2|NULL|a/0", "1|v2|NULL|a/1");
      assertThat(sql("SELECT * FROM replica.tgt__events")).hasSize(3);
      assertThat(sql("SELECT id FROM replica.flat")).containsExactlyInAnyOrder("0", "2");

      spark.run("INSERT OVERWRITE flat SELECT 7");
      spark.run("TRUNCATE TABLE tgt");
      replicate();
      assertThat(sql("SELECT id FROM replica.flat")).containsExactly("7");
      assertThat(sql("SELECT id FROM replica.tgt")).isEmpty();
      session.close();
      session = null;
    }
  }

  private void replicate() throws SQLException {
    sql("REPL DUMP " + database);
    sql("REPL LOAD " + database + " INTO replica");
  }

  /** The build can fetch only Hive 4.2's listener, whose classes ask for Java 21. */
  private Path listenerForThisJava() throws IOException {
    Path classes = folder.resolve("classes");
    try (JarFile jar = new JarFile(Servers.PEERS.resolve("listener.jar").toFile())) {
      for (JarEntry entry :
          jar.stream().filter(each -> each.getName().endsWith(".class")).toList()) {
        byte[] code = jar.getInputStream(entry).readAllBytes();
        code[MAJOR_VERSION_BYTE] = JAVA_17;
        Path file = classes.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.write(file, code);
      }
    }
    return classes;
  }
}
