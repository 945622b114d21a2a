package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.Map;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Statements that may run now, the settings to run them with, and a line for the user. */
public final class Phase {
  private final String progress;
  private final Map<Step, String> statements;
  private final Map<String, String> settings;
  private final @Nullable Step write;
  private final @Nullable TableName written;
  private final boolean changesRows;

  Phase(String progress, Map<Step, String> statements, Map<String, String> settings) {
    this(progress, statements, settings, null, null, false);
  }

  private Phase(
      String progress,
      Map<Step, String> statements,
      Map<String, String> settings,
      @Nullable Step write,
      @Nullable TableName written,
      boolean changesRows) {
    this.changesRows = changesRows;
    this.write = write;
    this.written = written;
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
    return reporting(progress, Report.select(counts, finish));
  }

  static Phase reporting(String progress, String report) {
    return new Phase(
        progress, Collections.singletonMap(Step.REPORT, report), Collections.emptyMap());
  }

  /** The same phase, of which one statement holds its caller's claim and writes a lasting table. */
  Phase writing(Step step, TableName table) {
    return writing(step, table, true);
  }

  Phase writing(Step step, TableName table, boolean changesRows) {
    return new Phase(progress, statements, settings, step, table, changesRows);
  }

  /** False if the write may find nothing to change, and then leaves no trace in the metastore. */
  public boolean changesRows() {
    return changesRows;
  }

  public @Nullable Step write() {
    return write;
  }

  public @Nullable TableName written() {
    return written;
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
