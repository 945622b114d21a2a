package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.hivemerge.it.cluster.node.Command;
import org.hivemerge.it.cluster.node.HiveServer;
import org.junit.jupiter.api.Test;

/** The command, for a user who has a Kerberos ticket and nothing else. */
class CommandIT extends ClusterTest {

  @Test
  void createsATargetAndMergesAsTheOwnerOfTheTicket() throws Exception {
    stage("id INT, name STRING", "1|a", "2|b");

    Command init = run("carol", "init --target tgt --source src --key id --scd 2 --apply");
    assertThat(init.exitCode()).as(init.output()).isZero();
    Command merge = run("carol", "run --target tgt --as-of 2026-01-01 --json");

    assertThat(merge.exitCode()).as(merge.output()).isZero();
    assertThat(merge.output()).contains("\"inserted\":2");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b");
    assertThat(alice.run("dfs -stat %u /warehouse/managed/" + database + ".db/tgt/delta_*"))
        .containsOnly("carol");
  }

  @Test
  void failsWithoutATicket() throws Exception {
    Command ended = run("nobody", "check --target tgt --key id");

    assertThat(ended.exitCode()).as(ended.output()).isEqualTo(1);
    assertThat(ended.output()).contains("GSS initiate failed");
  }

  private Command run(String user, String arguments) throws Exception {
    return Command.run(HiveServer.DO_AS.url(database), user, arguments);
  }
}
