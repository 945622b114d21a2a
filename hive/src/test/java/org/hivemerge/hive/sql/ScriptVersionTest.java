package org.hivemerge.hive.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptVersionTest {
  private static final Path SCRIPTS = Path.of("../scripts");

  @Test
  void eachScriptWithPhasesBeginsWithTheJarsVersion() throws IOException {
    try (Stream<Path> files = Files.list(SCRIPTS)) {
      assertThat(files.filter(file -> file.toString().endsWith(".hql")))
          .filteredOn(script -> statements(script).contains("${hivevar:hive_merge.report};"))
          .isNotEmpty()
          .allSatisfy(
              script -> assertThat(statements(script)).startsWith(ScriptVersion.FIRST_LINE + ";"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"install.hql", "install-permanent.hql"})
  void theNewestFunctionIsInstalledLast(String script) {
    assertThat(statements(SCRIPTS.resolve(script)))
        .last()
        .asString()
        .contains("FUNCTION " + ScriptVersion.NEWEST_FUNCTION + " AS");
  }

  private static List<String> statements(Path script) {
    return linesOf(script).stream()
        .filter(line -> !line.isEmpty() && !line.startsWith("--"))
        .toList();
  }
}
