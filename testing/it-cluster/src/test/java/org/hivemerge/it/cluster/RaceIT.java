package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.hivemerge.it.cluster.node.Session;
import org.junit.jupiter.api.Test;

/** Two users merge into one table at the same time. */
class RaceIT extends ClusterTest {
  private static final String INSERTED = "1|0|1|0|0|0|0|0";

  /** Hive alone would let both insert the key, because they write different partitions. */
  @Test
  void ofTwoMergesThatInsertOneKeyOneWinsAndTheOtherIsRefused() throws Exception {
    alice.run("CREATE TABLE tgt (id INT, row_hash BIGINT) PARTITIONED BY (name STRING)" + ACID);
    stage("id INT, name STRING", "1|alice");
    alice.run("CREATE VIEW other AS SELECT id, 'bob' AS name FROM src");
    List<String> script = Session.statements("merge.hql");
    int write = script.indexOf("${hivevar:hive_merge.apply}");
    alice.setOptions("target=tgt", "source=src", "key=id", "scd=1");
    bob.setOptions("target=tgt", "source=other", "key=id", "scd=1");
    alice.runAll(script.subList(0, write));
    bob.runAll(script.subList(0, write));

    List<String> rest = script.subList(write, script.size());
    CompletableFuture<String> inBackground =
        CompletableFuture.supplyAsync(() -> outcome(bob, rest));
    String ofAlice = outcome(alice, rest);
    String ofBob = inBackground.get();

    assertThat(List.of(ofAlice, ofBob))
        .satisfiesExactlyInAnyOrder(
            winner -> assertThat(winner).isEqualTo(INSERTED),
            loser -> assertThat(loser).contains("MERGE_CONFLICT"));
    assertThat(target("id, name")).containsExactly(ofAlice.equals(INSERTED) ? "1|alice" : "1|bob");
  }

  /** The counts, or the error. */
  private static String outcome(Session session, List<String> statements) {
    try {
      List<String> rows = session.runAll(statements);
      return rows.get(rows.size() - 1);
    } catch (SQLException e) {
      return e.getMessage();
    }
  }
}
