package org.hivemerge.udf.session;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.Map;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.WorkTables;

/** What all stages of a running script share. It lives in the session's variables. */
final class ScriptState {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String PHASE = "phase";
  private static final String ID = "id";
  private static final String START = "start";
  private static final String OPTIONS = "option.";

  final SessionState session;
  final RunVariables variables;
  final SessionCatalog catalog;

  ScriptState(SessionState session) {
    this.session = session;
    variables = new RunVariables(session.getHiveVariables());
    catalog = new SessionCatalog(session);
  }

  /** Takes the user's options out of the session. */
  void begin() {
    variables.putAll(
        OPTIONS, new SessionOptions(session.getHiveVariables(), session.getConf()).take());
    variables.put(ID, Long.toString(RANDOM.nextLong()));
    variables.put(START, Long.toString(Instant.now().toEpochMilli()));
  }

  /** The last stage's name, or the empty text outside a script. */
  String reached() {
    return variables.get(PHASE);
  }

  void reach(String stage) {
    variables.put(PHASE, stage);
  }

  boolean isAt(Stage stage) {
    return Stage.named(reached()) == stage;
  }

  Map<String, String> options() {
    return variables.getAll(OPTIONS);
  }

  long id() {
    return Long.parseLong(variables.get(ID));
  }

  Instant start() {
    return Instant.ofEpochMilli(Long.parseLong(variables.get(START)));
  }

  WorkTables workTables() {
    return new WorkTables(catalog.currentDatabase(), id());
  }

  Findings findings() {
    return new WorkTableReader(session).findings(workTables().summary());
  }
}
