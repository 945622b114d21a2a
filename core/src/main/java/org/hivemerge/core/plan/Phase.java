package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.Map;
import org.hivemerge.core.ledger.StepRecord;

/** Statements that may run now, the settings to run them with, and a line for the user. */
public final class Phase {
  private final String progress;
  private final Map<Step, String> statements;
  private final Map<String, String> settings;

  Phase(String progress, Map<Step, String> statements, Map<String, String> settings) {
    this.progress = progress;
    this.statements = Collections.unmodifiableMap(statements);
    this.settings = Collections.unmodifiableMap(settings);
  }

  /** A phase with nothing to run. */
  public static Phase idle(String progress) {
    return new Phase(progress, Collections.emptyMap(), Collections.emptyMap());
  }

  /** A phase that only prints the counts of an earlier attempt. */
  public static Phase reporting(String progress, StepRecord counts, String finish) {
    return new Phase(
        progress,
        Collections.singletonMap(Step.REPORT, Report.select(counts, finish)),
        Collections.emptyMap());
  }

  public String progress() {
    return progress;
  }

  public Map<Step, String> statements() {
    return statements;
  }

  public Map<String, String> settings() {
    return settings;
  }
}
