package org.hivemerge.it.oozie;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A user's bash, whose oozie and hdfs commands reach only the test's own Oozie and folder. */
final class Terminal {
  private static final long TIMEOUT_MINUTES = 2;

  private final Path scratch;
  private final Map<String, String> environment;

  Terminal(Path home, OozieFolder folder, String java8, String classpath, String oozieUrl) {
    scratch = folder.scratch();
    environment =
        Map.of(
            "PATH",
            home.resolve("testing/it-oozie/src/test/bin")
                + File.pathSeparator
                + System.getenv("PATH"),
            "JAVA_HOME",
            java8,
            "JAVA_TOOL_OPTIONS",
            folder.javaOptions() + " -XX:-UsePerfData",
            "CLASSPATH",
            classpath,
            "OOZIE_URL",
            oozieUrl,
            "APPS_FOLDER",
            folder.apps().toString());
  }

  /** Runs commands that must all succeed, and returns what they printed. */
  String run(String commands, Path directory, Map<String, String> variables)
      throws IOException, InterruptedException {
    Path output = Files.createTempFile(scratch, "terminal", ".out");
    ProcessBuilder command =
        new ProcessBuilder("bash", "-euo", "pipefail", "-c", commands)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    // A developer's own settings could name a real cluster.
    command.environment().clear();
    command.environment().putAll(environment);
    command.environment().putAll(variables);

    Process bash = command.start();
    bash.getOutputStream().close();
    if (!bash.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES)) {
      bash.descendants().forEach(ProcessHandle::destroyForcibly);
      bash.destroyForcibly();
      throw new AssertionError("Gave up waiting for " + commands + Files.readString(output));
    }
    String printed = Files.readString(output);
    assertThat(bash.exitValue()).as("the exit status of %s%s", commands, printed).isZero();
    return printed;
  }
}
