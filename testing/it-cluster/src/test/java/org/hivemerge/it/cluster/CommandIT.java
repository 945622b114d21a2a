package org.hivemerge.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.cluster.node.Cluster;
import org.hivemerge.it.cluster.node.Folders;
import org.hivemerge.it.cluster.node.HiveServer;
import org.hivemerge.it.cluster.node.Kerberos;
import org.junit.jupiter.api.Test;

/** The command, for a user who has a Kerberos ticket and nothing else. */
class CommandIT extends ClusterTest {
  private record Ended(int exitCode, String output) {}

  @Test
  void createsATargetAndMergesAsTheOwnerOfTheTicket() throws Exception {
    stage("id INT, name STRING", "1|a", "2|b");

    Ended init = run("carol", "init --target tgt --source src --key id --scd 2 --apply");
    assertThat(init.exitCode()).as(init.output()).isZero();
    Ended merge = run("carol", "run --target tgt --as-of 2026-01-01 --json");

    assertThat(merge.exitCode()).as(merge.output()).isZero();
    assertThat(merge.output()).contains("\"inserted\":2");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b");
    assertThat(alice.run("dfs -stat %u /warehouse/managed/" + database + ".db/tgt/delta_*"))
        .containsOnly("carol");
  }

  @Test
  void failsWithoutATicket() throws Exception {
    Ended ended = run("nobody", "check --target tgt --key id");

    assertThat(ended.exitCode()).as(ended.output()).isEqualTo(1);
    assertThat(ended.output()).contains("GSS initiate failed");
  }

  private Ended run(String user, String arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Folders.RELEASE.resolve("scripts/hive-merge").toString());
    command.addAll(List.of(arguments.split(" ", -1)));
    ProcessBuilder launcher = new ProcessBuilder(command).redirectErrorStream(true);
    Map<String, String> environment = launcher.environment();
    environment.keySet().removeIf(name -> name.startsWith("HIVE_MERGE_"));
    environment.put("HIVE_MERGE_URL", HiveServer.DO_AS.url(database));
    environment.put("HIVE_MERGE_JAR", Cluster.JAR);
    environment.put("KRB5CCNAME", Kerberos.ticketCache(user).toString());
    // This stands for the machine's /etc/krb5.conf.
    environment.put("JDK_JAVA_OPTIONS", Kerberos.JVM_OPTION);
    Process process = launcher.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), output);
  }
}
