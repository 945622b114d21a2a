package org.hivemerge.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.Tuning;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Opens Beeline on a Hive of its own, which keeps its tables. */
@Command(
    name = "sandbox",
    description =
        "Starts a real Hive on a folder that persists, with the functions installed and a compactor, and opens Beeline on it. The server ends with Beeline.",
    footer = {
      "  hive-merge sandbox ~/hive-sandbox",
      "  hive-merge sandbox ~/hive-sandbox -- -e 'SHOW TABLES'"
    })
final class SandboxCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "FOLDER",
      defaultValue = "hive-sandbox",
      description = "Where the tables are kept. Default: hive-sandbox.")
  Path folder = Paths.get("hive-sandbox");

  @Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description = "Further arguments for Beeline, after --.")
  List<String> beelineArguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    String jar = Home.checkout().resolve("bundle/target/hive-merge.jar").toUri().toString();
    System.err.println(
        "Starting Hive "
            + HiveRelease.HIVE4.version()
            + " on loopback, in "
            + folder.toAbsolutePath());
    try (EmbeddedHive hive = EmbeddedHive.startIn(folder, Home.checkout(), Tuning.SMALL_DATA)) {
      System.err.printf(
          "For other hive-merge commands, run this in a second terminal:%n  export HIVE_MERGE_URL=%s HIVE_MERGE_JAR='%s'%n",
          hive.url(), jar.replace("'", "%27"));
      List<String> arguments =
          new ArrayList<>(
              Arrays.asList(
                  "--hivevar", "merge.jar=" + jar, "-i", Home.script("install.hql").toString()));
      arguments.addAll(beelineArguments);
      int exit =
          hive.beeline(System.getProperty("user.name"), arguments).inheritIO().start().waitFor();
      return exit == 0 ? Exit.OK : Exit.FAILURE;
    }
  }
}
