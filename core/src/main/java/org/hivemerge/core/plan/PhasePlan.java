package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.Map;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Statements that may run now, the settings to run them with, and a line for the user. */
public final class PhasePlan {
  private final String progress;
  private final Map<Slot, String> statements;
  private final Map<String, String> settings;
  private final @Nullable Slot write;
  private final @Nullable TableName written;
  private final boolean changesRows;

  PhasePlan(String progress, Map<Slot, String> statements, Map<String, String> settings) {
    this(progress, statements, settings, null, null, false);
  }

  private PhasePlan(
      String progress,
      Map<Slot, String> statements,
      Map<String, String> settings,
      @Nullable Slot write,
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
  public static PhasePlan idle(String progress) {
    return new PhasePlan(progress, Collections.emptyMap(), Collections.emptyMap());
  }

  /** A phase that only prints the counts of an earlier attempt. */
  public static PhasePlan reporting(String progress, StepRecord counts, String finish) {
    return reporting(progress, Report.select(counts, finish));
  }

  static PhasePlan reporting(String progress, String report) {
    return new PhasePlan(
        progress, Collections.singletonMap(Slot.REPORT, report), Collections.emptyMap());
  }

  /** The same phase, of which one statement holds its caller's claim and writes a lasting table. */
  PhasePlan writing(Slot slot, TableName table) {
    return writing(slot, table, true);
  }

  PhasePlan writing(Slot slot, TableName table, boolean changesRows) {
    return new PhasePlan(progress, statements, settings, slot, table, changesRows);
  }

  /** False if the write may find nothing to change, and then leaves no trace in the metastore. */
  public boolean changesRows() {
    return changesRows;
  }

  public @Nullable Slot write() {
    return write;
  }

  public @Nullable TableName written() {
    return written;
  }

  public String progress() {
    return progress;
  }

  public Map<Slot, String> statements() {
    return statements;
  }

  public Map<String, String> settings() {
    return settings;
  }
}
