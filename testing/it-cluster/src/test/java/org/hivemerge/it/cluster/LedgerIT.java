package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.hivemerge.it.cluster.node.Cluster;
import org.hivemerge.it.cluster.node.HiveServer;
import org.hivemerge.it.cluster.node.Session;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A ledger on HDFS, in a folder that a group of users shares. */
class LedgerIT extends ClusterTest {
  private final String ledger = "hdfs:///apps/ledger-" + database;

  @BeforeEach
  void createLedgerAndTarget() throws Exception {
    alice.run("dfs -mkdir " + ledger);
    alice.run("dfs -chgrp loaders " + ledger);
    alice.run("dfs -chmod 770 " + ledger);
    alice.run("CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT)" + ACID);
    stage("id INT, name STRING", "1|a");
  }

  @Test
  void aUserSkipsTheMergeThatAnotherRecordedUnderAStrictUmask() throws Exception {
    String[] options = {"scd=1", "ledger=" + ledger, "run=monday"};
    assertThat(bob.merge(options)).isEqualTo("1|0|1|0|0|0|0|0");
    alice.run("UPDATE tgt SET name = 'later', row_hash = row_hash(1, 'later')");

    assertThat(alice.merge(options)).isEqualTo("1|0|1|0|0|0|0|0");

    assertThat(target("id, name")).containsExactly("1|later");
    alice.runScript("ledger.hql");
    assertThat(alice.run("SELECT run, state, user_name, inserted FROM merge_steps"))
        .containsExactly("monday|done|bob|1");
    // Unlike local Tez, containers get the storage handler from the added jar.
    assertThat(alice.run("SELECT state, count(*) FROM merge_steps GROUP BY state"))
        .containsExactly("done|1");
  }

  @Test
  void aScriptThatFailedResumesInANewSession() throws Exception {
    List<String> script =
        List.of(
            "CREATE TABLE log (id INT)" + ACID,
            "INSERT INTO log SELECT id FROM src",
            "CREATE VIEW copy AS SELECT * FROM late");
    assertThatThrownBy(() -> runResumable(script)).hasMessageContaining("late");
    alice.run("CREATE VIEW late AS SELECT 7 AS id");

    assertThat(runResumable(script)).hasSize(2).allMatch(row -> row.contains("is skipped"));

    assertThat(alice.run("SELECT id FROM log")).containsExactly("1");
    assertThat(alice.run("SHOW VIEWS")).contains("copy");
  }

  private List<String> runResumable(List<String> script) throws Exception {
    try (Session carol = Session.open(HiveServer.DO_AS, "carol", "")) {
      carol.run("USE " + database);
      carol.runScript("install.hql", "jar=" + Cluster.JAR);
      carol.runScript("resumable.hql", "ledger=" + ledger, "run=monday");
      return carol.runAll(script);
    }
  }
}
