package org.hivemerge.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a ledger, and lets it start its script anew. */
public abstract class RerunTest extends HiveTest {
  public String ledger;

  @BeforeEach
  protected void chooseLedger() {
    ledger = folder().resolve(database + " ledger").toString();
  }

  /** Leaves the session as a failed client does, and opens the next one. */
  public void reconnect() throws Exception {
    session.close();
    session = newSession();
  }

  public void useLedger(HiveSession in, String token) throws SQLException {
    in.setVariables("merge.", Map.of("run", token, "ledger", ledger));
  }

  /** Starts an attempt at a run, with the hooks on. */
  public void resumable(String token) throws Exception {
    resumable(session, token);
  }

  public void resumable(HiveSession in, String token) throws Exception {
    useLedger(in, token);
    in.runScript(Servers.script("resumable.hql"));
  }

  /**
   * Runs a script up to its first error, and returns a letter for each statement: r for run, s for
   * skipped.
   */
  public String script(String... statements) throws SQLException {
    StringBuilder trace = new StringBuilder();
    for (String statement : statements) {
      trace.append(
          sql(statement).stream().anyMatch(row -> row.contains(" is skipped: ")) ? 's' : 'r');
    }
    return trace.toString();
  }

  /** Runs a statement on merge_steps, in a session of its own. */
  public List<String> asOperator(String statement) throws Exception {
    try (HiveSession operator = newSession()) {
      operator.setVariables("merge.", Map.of("ledger", ledger));
      operator.runScript(Servers.script("ledger.hql"));
      return joined(operator.run(statement));
    }
  }

  /** Runs the very statement that a refusal suggests. */
  public void settle(String refusal, String state) throws Exception {
    String suggested =
        refusal.substring(
            refusal.indexOf("INSERT INTO merge_steps"), refusal.indexOf(". To have it run again"));
    asOperator(suggested.replace("'done'", "'" + state + "'"));
  }

  public List<Path> recordFiles() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(ledger))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
