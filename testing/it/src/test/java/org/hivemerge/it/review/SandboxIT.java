package org.hivemerge.it.review;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.Tuning;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server of hive-merge sandbox. */
@Tag("exhaustive")
class SandboxIT {
  @Test
  void anErasureCanBeFollowedToTheDisk(@TempDir Path folder) throws Exception {
    assumeThat(Servers.RELEASE).isEqualTo(HiveRelease.HIVE4);
    try (EmbeddedHive hive = EmbeddedHive.startIn(folder, Servers.HOME, Tuning.SMALL_DATA);
        HiveSession session = hive.connect("tester")) {
      session.install(Servers.HOME);
      session.run(
          "CREATE TABLE tgt (id INT, name STRING) STORED AS ORC TBLPROPERTIES ('transactional'='true', 'orc.compress'='NONE')");
      session.run("INSERT INTO tgt VALUES (1, 'Ann Example'), (2, 'Bo Ruiz')");
      assertThat(bytesIn(folder)).contains("Ann Example");

      session.setVariables("merge.", HiveTest.parse("target=tgt", "key=id", "where=id = 1"));
      session.runScript(Servers.script("erase.hql"));

      Paused.await(
          () -> {
            session.setVariables("merge.", Map.of("target", "tgt"));
            return session
                .runScript(Servers.script("erase-status.hql"))
                .get(0)
                .get(1)
                .equals("true");
          });
      assertThat(bytesIn(folder)).contains("Bo Ruiz").doesNotContain("Ann Example");
    }
  }

  private static String bytesIn(Path folder) throws IOException {
    StringBuilder bytes = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder.resolve("warehouse"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        bytes.append(Files.readString(file, ISO_8859_1));
      }
    }
    return bytes.toString();
  }
}
