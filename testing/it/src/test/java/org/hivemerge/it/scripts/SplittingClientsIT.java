package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Test;

/** Clients that cut a script at each semicolon, and send each piece with its comments. */
class SplittingClientsIT extends HiveTest {
  /** Airflow would also fill in a template. */
  @Test
  void noCommentHoldsWhatAClientWouldActOn() throws IOException {
    try (Stream<Path> files = Files.walk(Servers.script(""))) {
      List<Path> scripts = files.filter(file -> file.toString().endsWith(".hql")).toList();

      assertThat(scripts)
          .isNotEmpty()
          .allSatisfy(
              script -> {
                String text = Files.readString(script);
                assertThat(text).as("%s", script).doesNotContain("{{", "{%", "{#");
                assertThat(
                        pieces(text).stream()
                            .map(piece -> String.join("", HqlScript.statements(piece))))
                    .as("%s", script)
                    .containsExactlyElementsOf(HqlScript.statements(text));
              });
    }
  }

  @Test
  void aMergeAndAnErasureRunPieceByPiece() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "2|b");
    try (HiveSession client = hive.connect("tester")) {
      client.run("USE " + database);
      client.setVariables("merge.", parse("jar=" + Servers.JAR.toUri()));
      send(client, "install.hql");

      setOptions(client, "as_of=2026-01-01");
      assertThat(send(client, "merge.hql")).containsExactly("2|0|2|0|0|0|0|0");
      setOptions(client, "source=", "where=id = 1");
      assertThat(send(client, "erase.hql")).containsExactly("1|1|0|1");
    }
    assertThat(history()).containsExactly("2|b|2026-01-01|NULL");
  }

  private static List<String> send(HiveSession client, String script) throws Exception {
    return joined(client.runAll(pieces(Files.readString(Servers.script(script)))));
  }

  private static List<String> pieces(String script) {
    return Stream.of(script.split(";", -1)).filter(piece -> !piece.isBlank()).toList();
  }
}
