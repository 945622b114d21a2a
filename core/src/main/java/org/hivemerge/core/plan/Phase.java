package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.Map;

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
