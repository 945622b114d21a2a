package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.hivemerge.it.cluster.node.Cluster;
import org.hivemerge.it.cluster.node.HiveServer;
import org.hivemerge.it.cluster.node.Session;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Hive's query results cache never answers for a merge or an audit. The functions are permanent,
 * and the source is transactional, because that is what Hive is most willing to cache.
 */
class ResultsCacheIT extends ClusterTest {
  private static Session session;

  @BeforeAll
  static void connect() throws Exception {
    Cluster.shared();
    session = Session.open(HiveServer.CACHING, "alice", "");
  }

  @AfterAll
  static void disconnect() throws Exception {
    session.close();
  }

  /** With "none", even the scripts' small queries become jobs, whose results Hive may keep. */
  @ParameterizedTest(name = "hive.fetch.task.conversion={0}")
  @ValueSource(strings = {"more", "none"})
  void theSameScriptsSeeChangedData(String conversion) throws Exception {
    session.run("USE " + database);
    session.runScript("install-permanent.hql", "jar=" + Cluster.JAR);
    session.run("SET hive.fetch.task.conversion=" + conversion);
    session.run("CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT)" + ACID);
    session.run("CREATE TABLE src (id INT, name STRING)" + ACID);
    session.run("INSERT INTO src VALUES (1, 'a')");
    assertThat(session.merge("scd=1")).isEqualTo("1|0|1|0|0|0|0|0");
    assertThat(audit()).noneMatch(row -> row.startsWith("stale_hash"));

    session.run("INSERT OVERWRITE TABLE src VALUES (1, 'b'), (2, 'c')");
    assertThat(session.merge("scd=1")).isEqualTo("2|0|1|1|0|0|0|0");
    session.run("INSERT INTO tgt VALUES (3, 'd', 0)");
    assertThat(audit()).contains("stale_hash|1|3");

    String query = "SELECT id, max(name) FROM tgt GROUP BY id";
    assertThat(session.run(query)).containsExactlyInAnyOrder("1|b", "2|c", "3|d");
    assertThat(session.run("EXPLAIN " + query))
        .as("the cache is at work")
        .anyMatch(line -> line.contains("Cached Query Result"));
  }

  private static List<String> audit() throws Exception {
    return session.runScript("check.hql", "target=tgt", "key=id", "scd=1");
  }
}
