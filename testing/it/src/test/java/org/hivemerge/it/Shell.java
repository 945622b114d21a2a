package org.hivemerge.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.hivemerge.sandbox.EmbeddedHive;

/**
 * A user's shell in the unpacked archive, outside the checkout, with the real Beeline on its path.
 */
public final class Shell {
  public record Ended(int exitCode, String out, String err) {}

  private final EmbeddedHive hive;
  private final Path folder;

  public Shell(EmbeddedHive hive) throws IOException, InterruptedException {
    this.hive = hive;
    folder = Files.createTempDirectory(hive.folder(), "home of a user");
    Path archive =
        Servers.HOME.resolve(
            "archive/target/hive-merge-" + System.getProperty("project.version") + ".tar.gz");
    succeed("tar --strip-components=1 -xzf '" + archive + "'");
    List<String> beeline = hive.beeline("tester", List.of()).command();
    Path launcher = Files.createDirectory(folder.resolve("bin")).resolve("beeline");
    Files.writeString(
        launcher,
        beeline.subList(0, beeline.indexOf("-u")).stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
  }

  public Path folder() {
    return folder;
  }

  /** Runs commands up to the first that fails, with the server's URL in $URL. */
  public Ended run(String commands) throws IOException, InterruptedException {
    Path err = Files.createTempFile(hive.folder(), "stderr", "");
    ProcessBuilder bash =
        new ProcessBuilder("bash", "-ec", commands)
            .directory(folder.toFile())
            .redirectError(err.toFile());
    bash.environment().keySet().removeIf(name -> name.startsWith("HIVE_MERGE_"));
    bash.environment().put("URL", hive.url());
    bash.environment().put("JAVA_HOME", System.getProperty("java.home"));
    bash.environment()
        .merge("PATH", folder.resolve("bin").toString(), (old, own) -> own + ":" + old);
    Process process = bash.start();
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), out, Files.readString(err));
  }

  public String succeed(String commands) throws IOException, InterruptedException {
    Ended ended = run(commands);
    assertThat(ended.exitCode()).as("%s\n%s", commands, ended.err()).isZero();
    return ended.out();
  }
}
