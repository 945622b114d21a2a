package org.hivemerge.it.rights;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.Map;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.it.Shell.Ended;
import org.hivemerge.sandbox.EmbeddedHive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command, on a server that checks passwords. */
@Tag("exhaustive")
class PasswordIT {
  /** It holds the characters that end a value in a JDBC URL. */
  private static final String RIGHT = "right; secret#1";

  private static final String WRONG = "wrong-secret";

  /** It needs no job, and so is quick. */
  private static final String LIST_STEPS =
      "scripts/hive-merge steps --url \"$URL\" --user loader --jar \"file://%s\" --ledger '%s'";

  private static EmbeddedHive hive;
  private static Shell shell;
  private static String listSteps;

  @BeforeAll
  static void start() throws Exception {
    hive =
        Servers.start(
            Map.of(
                "hive.server2.authentication", "CUSTOM",
                "hive.server2.custom.authentication.class", "org.hivemerge.it.rights.OnePassword"));
    // The server loads the class at the first login.
    Servers.compileForServer(
        hive.folder().resolve("server-conf"), PasswordIT.class, "OnePassword.java");
    shell = new Shell(hive);
    listSteps =
        LIST_STEPS.formatted(Servers.JAR, Files.createDirectory(hive.folder().resolve("ledger")));
  }

  @AfterAll
  static void stop() {
    hive.close();
  }

  @Test
  void logsInWithThePasswordOfTheEnvironment() throws Exception {
    assertLoggedIn(shell.run("HIVE_MERGE_PASSWORD='" + RIGHT + "' " + listSteps));
  }

  @Test
  void prefersTheFirstLineOfThePasswordFile() throws Exception {
    Files.writeString(shell.folder().resolve("password"), RIGHT + "\nanother line\n");

    assertLoggedIn(
        shell.run("HIVE_MERGE_PASSWORD=" + WRONG + " " + listSteps + " --password-file password"));
  }

  @Test
  void failsWithAWrongPasswordAndDoesNotPrintIt() throws Exception {
    for (String format : new String[] {"", " --json"}) {
      Ended ended = shell.run("HIVE_MERGE_PASSWORD=" + WRONG + " " + listSteps + format);

      assertThat(ended.exitCode()).isEqualTo(1);
      assertThat(ended.out() + ended.err())
          .contains("Error validating the login")
          .doesNotContain(WRONG);
    }
  }

  private static void assertLoggedIn(Ended ended) {
    assertThat(ended.exitCode()).as(ended.err()).isZero();
    assertThat(ended.out() + ended.err()).doesNotContain(RIGHT);
  }
}
