package org.hivemerge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.hivemerge.hive.client.Server;
import org.junit.jupiter.api.Test;

class FailureTest {
  private final SQLException ofTask =
      new SQLException(
          "Vertex failed: MERGE_CONFLICT: wrapped, diagnostics\n\tat a.B.c(B.java:1)\nCaused by: MERGE_CONFLICT: dw.t changed.");

  @Test
  void aCodeMakesARefusalOfOneLine() {
    Answer answer = new Failure(ofTask, Server.Committed.NOTHING).answer();

    assertThat(answer.exitCode).isEqualTo(Exit.REFUSAL);
    assertThat(answer.text).isEqualTo("MERGE_CONFLICT: dw.t changed.");
  }

  @Test
  void afterACommitItIsAFailureThatSaysSo() {
    Answer answer = new Failure(ofTask, Server.Committed.ROWS).answer();

    assertThat(answer.exitCode).isEqualTo(Exit.FAILURE);
    assertThat(answer.text).endsWith("The write to the target has committed.");
  }

  @Test
  void anotherErrorLosesItsTraceItsPasswordAndItsControlCharacters() {
    SQLException error =
        new SQLException(
            "Cannot open jdbc:hive2://h/dw;password=secret;x=\u001b[2J\n\tat a.B.c(B.java:1)");

    assertThat(new Failure(error, Server.Committed.NOTHING).answer().text)
        .isEqualTo("Cannot open jdbc:hive2://h/dw;password=...;x=\\u001b[2J");
  }
}
