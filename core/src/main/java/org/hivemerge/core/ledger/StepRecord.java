package org.hivemerge.core.ledger;

import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.Form;
import org.jspecify.annotations.Nullable;

/** What is known of a step at one moment. It is immutable, and any field may be missing. */
public final class StepRecord {
  public static final StepRecord EMPTY = new StepRecord(new EnumMap<>(StepField.class));

  private final Map<StepField, String> values;

  private StepRecord(Map<StepField, String> values) {
    this.values = values;
  }

  /** Stands for a step of which nothing is recorded yet. */
  public static StepRecord blank(String run, String step) {
    return EMPTY.with(StepField.RUN, run).with(StepField.STEP, step);
  }

  /** The reverse of {@link #toString}. */
  public static StepRecord parse(String text) {
    Map<StepField, String> values = new EnumMap<>(StepField.class);
    for (String assignment : text.split("&", -1)) {
      int sign = assignment.indexOf('=');
      if (sign > 0) {
        values.put(
            Objects.requireNonNull(StepField.named(assignment.substring(0, sign))),
            Form.decode(assignment.substring(sign + 1)));
      }
    }
    return new StepRecord(values);
  }

  /** Sets a field to the value's text, or removes it. */
  public StepRecord with(StepField field, @Nullable Object value) {
    Map<StepField, String> changed = new EnumMap<>(values);
    changed.compute(field, (unused, old) -> value == null ? null : value.toString());
    return new StepRecord(changed);
  }

  /** The record that follows this one. */
  public StepRecord next(StepState state, Instant now) {
    return with(StepField.STATE, state)
        .with(StepField.RECORDED_AT, now.toEpochMilli())
        .with(StepField.RECORD_NUMBER, number(StepField.RECORD_NUMBER) + 1);
  }

  public @Nullable String get(StepField field) {
    return values.get(field);
  }

  /** Returns 0 for a missing field. */
  public long number(StepField field) {
    return Long.parseLong(values.getOrDefault(field, "0"));
  }

  /** A merge's counts by their names. A mark has none, and a refusal at most the source's rows. */
  public Map<String, @Nullable Object> counts() {
    Map<String, @Nullable Object> counts = new LinkedHashMap<>();
    for (StepField field : EnumSet.range(StepField.SOURCE_ROWS, StepField.SUPPRESSED)) {
      counts.put(field.toString(), get(field) == null ? null : number(field));
    }
    counts.put(
        StepField.REJECTED.toString(),
        get(StepField.INSERTED) == null ? null : number(StepField.REJECTED));
    return counts;
  }

  public boolean is(StepState state) {
    return state.toString().equals(get(StepField.STATE));
  }

  public StepKind kind() {
    return StepKind.valueOf(values.getOrDefault(StepField.KIND, "plain").toUpperCase(Locale.ROOT));
  }

  public String run() {
    return values.getOrDefault(StepField.RUN, "");
  }

  public String step() {
    return values.getOrDefault(StepField.STEP, "");
  }

  /** Tells whether the step stands for a refusal, and so for no work. */
  public boolean isOfRefusal() {
    return values.containsKey(StepField.CODE);
  }

  /** Tells whether the step writes this table, or its whole database. */
  public boolean writes(TableName table) {
    List<String> targets = Arrays.asList(values.getOrDefault(StepField.TARGET, "").split(",", -1));
    return targets.contains(table.toString()) || targets.contains(table.database());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof StepRecord && values.equals(((StepRecord) other).values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  /** All fields, encoded like a web form. A record's checksum is the digest of this text. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("&");
    values.forEach((field, value) -> text.add(field + "=" + Form.encode(value)));
    return text.toString();
  }
}
