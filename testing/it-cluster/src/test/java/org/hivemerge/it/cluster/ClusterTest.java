package org.hivemerge.it.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.hivemerge.it.cluster.node.Cluster;
import org.hivemerge.it.cluster.node.Session;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a database of its own, for the tables tgt and src. */
abstract class ClusterTest {
  static final String HISTORY = ", row_hash BIGINT, valid_from DATE, valid_to DATE";
  static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

  private static final AtomicInteger DATABASES = new AtomicInteger();

  final String database = "test_" + DATABASES.incrementAndGet();
  Session alice;
  Session bob;

  @BeforeEach
  void createDatabase() throws Exception {
    alice = Cluster.shared().alice;
    bob = Cluster.shared().bob;
    alice.run("CREATE DATABASE " + database);
    for (Session session : List.of(alice, bob)) {
      session.run("USE " + database);
      session.setOptions("ledger=", "run=");
    }
  }

  /** Replaces src by a table over a text file on HDFS. That needs no Tez job. */
  void stage(String columns, String... rows) throws Exception {
    Path file = Files.write(Files.createTempFile("rows", ""), List.of(rows));
    String folder = "/staging/" + file.getFileName();
    alice.run("dfs -mkdir " + folder);
    alice.run("dfs -put " + file + " " + folder);
    alice.run("DROP TABLE IF EXISTS src");
    alice.run(
        "CREATE EXTERNAL TABLE src (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '%s'"
            .formatted(columns, folder));
  }

  List<String> target(String columns) throws Exception {
    return alice.run("SELECT " + columns + " FROM tgt");
  }
}
