package org.hivemerge.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.Callable;
import org.hivemerge.cli.demo.Demo;
import org.hivemerge.cli.server.Home;
import org.hivemerge.embedded.EmbeddedHive;
import org.hivemerge.embedded.HiveRelease;
import org.hivemerge.embedded.HiveSession;
import org.hivemerge.embedded.Tuning;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Runs the demo on a Hive of its own. */
@Command(
    name = "demo",
    description =
        "Starts a real Hive in a temporary folder, and loads five releases of the time zone list"
            + " into it as type 2.")
final class DemoCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Path home = Home.checkout();
    HiveRelease release = HiveRelease.HIVE4;
    System.out.println(
        "Starting Hive " + release.version() + " on loopback, in a temporary folder");
    try (EmbeddedHive hive =
            EmbeddedHive.start(home, release, Tuning.SMALL_DATA, Collections.emptyMap());
        HiveSession session = hive.connect("demo")) {
      new Demo(session, home, hive.folder(), System.out).run();
    }
    System.out.println();
    System.out.println(
        "Hive has stopped and its folder is gone. For your own tables, see README.md.");
    return CommandLine.ExitCode.OK;
  }
}
