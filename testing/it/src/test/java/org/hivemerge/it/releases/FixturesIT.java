package org.hivemerge.it.releases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.hivemerge.it.Servers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users hold what a release stored, so its fixtures never change. */
class FixturesIT {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "ledger/format-1, 088d3b02b24f70eaddc15b99662b9eb7",
    "ledger/format-1.txt, d012f158212cb8b8749379e5eeaccb08",
    "releases/b7be772, 05027e186736409f521f8aa19db275e7",
    "releases/7c37b04, 74f7d9278f0eb95e87ab35e8ec05b6a5"
  })
  void staysAsItWasReleased(String fixture, String checksum) throws Exception {
    assertThat(checksumOf(Servers.HOME.resolve("test-data").resolve(fixture)))
        .as("Restore test-data/%s. If a test fails on it, correct the jar.", fixture)
        .startsWith(checksum);
  }

  /** The SHA-256 of the names and contents of all files but a README. */
  private static String checksumOf(Path fixture) throws Exception {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    try (Stream<Path> paths = Files.walk(fixture)) {
      for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
        if (!file.endsWith("README.md")) {
          digest.update((fixture.relativize(file) + "\n").getBytes(UTF_8));
          digest.update(Files.readAllBytes(file));
        }
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
