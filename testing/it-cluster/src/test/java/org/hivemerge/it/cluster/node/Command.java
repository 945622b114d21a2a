package org.hivemerge.it.cluster.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the released command has printed, for a user who has a Kerberos ticket and nothing else. */
public record Command(int exitCode, String output) {
  public static Command run(String url, String user, String arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Folders.RELEASE.resolve("scripts/hive-merge").toString());
    command.addAll(List.of(arguments.split(" ", -1)));
    ProcessBuilder launcher = new ProcessBuilder(command).redirectErrorStream(true);
    Map<String, String> environment = launcher.environment();
    environment.keySet().removeIf(name -> name.startsWith("HIVE_MERGE_"));
    environment.put("HIVE_MERGE_URL", url);
    environment.put("HIVE_MERGE_JAR", Cluster.JAR);
    environment.put("KRB5CCNAME", Kerberos.ticketCache(user).toString());
    // This stands for the machine's /etc/krb5.conf.
    environment.put("JDK_JAVA_OPTIONS", Kerberos.JVM_OPTION);
    Process process = launcher.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Command(process.waitFor(), output);
  }
}
