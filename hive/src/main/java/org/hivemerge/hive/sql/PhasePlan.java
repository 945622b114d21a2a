package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Statements that may run now, the settings to run them with, and a line for the user. */
public final class PhasePlan {
  private final String progress;
  private final Map<Slot, String> statements;
  private final Map<String, String> settings;
  private final boolean isIdle;
  private final @Nullable Slot writeSlot;
  private final @Nullable Write write;

  public PhasePlan(String progress, Map<Slot, String> statements, Map<String, String> settings) {
    this(progress, statements, settings, false, null, null);
  }

  private PhasePlan(
      String progress,
      Map<Slot, String> statements,
      Map<String, String> settings,
      boolean isIdle,
      @Nullable Slot writeSlot,
      @Nullable Write write) {
    this.progress = progress;
    this.statements = Collections.unmodifiableMap(statements);
    this.settings = Collections.unmodifiableMap(settings);
    this.isIdle = isIdle;
    this.writeSlot = writeSlot;
    this.write = write;
  }

  /** A phase with nothing to run, and nothing that a user must know. */
  public static PhasePlan idle(String progress) {
    return new PhasePlan(
        progress, Collections.emptyMap(), Collections.emptyMap(), true, null, null);
  }

  /** A phase that only prints a result. */
  public static PhasePlan reporting(String progress, String report) {
    return idle(progress).withReport(report);
  }

  /** The same phase, of which one statement holds its caller's claim and writes a lasting table. */
  public PhasePlan writing(Slot slot, TableName table) {
    return writing(slot, table, true);
  }

  public PhasePlan writing(Slot slot, TableName table, boolean changesRows) {
    return new PhasePlan(
        progress,
        statements,
        settings,
        isIdle,
        slot,
        new Write(slot.kindOfWrite(), table, changesRows));
  }

  /** The same phase, which also prints a result. */
  public PhasePlan withReport(String report) {
    Map<Slot, String> all = new EnumMap<>(Slot.class);
    all.putAll(statements);
    all.put(Slot.REPORT, report);
    return new PhasePlan(progress, all, settings, false, writeSlot, write);
  }

  /** The same phase with another line for the user. */
  public PhasePlan saying(String line) {
    return new PhasePlan(line, statements, settings, isIdle, writeSlot, write);
  }

  public boolean isIdle() {
    return isIdle;
  }

  /** Null unless the phase writes a lasting table. */
  public @Nullable Write write() {
    return write;
  }

  public @Nullable Slot writeSlot() {
    return writeSlot;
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
