package org.hivemerge.core.jobs;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** A stretch of a type 2 table's history: from since on, and before any until. */
public final class Period implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Target target;
  private final AsOf since;
  private final @Nullable AsOf until;

  /**
   * Throws a {@link Refusal} if the options do not fit the table.
   *
   * @param instead what to do with a table that keeps no history
   */
  Period(MergeOptions options, TableSchema table, String instead) {
    if (!options.mode().keepsHistory()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          String.format(
              "%s is of type 1, and keeps no history. %s If it does keep one, set %s to 2 and name its %s.",
              table, instead, Option.SCD, Option.VALID_TO));
    }
    target = new Target(table, options);
    since =
        target
            .history()
            .point(Option.SINCE)
            .orElseThrow(
                () ->
                    Option.SINCE.refuse(
                        "is not set. Set it to a time in the history, such as 2026-01-31."));
    until = target.history().point(Option.UNTIL).orElse(null);
    if (until != null && !since.isBefore(until)) {
      throw Option.UNTIL.refuse(
          "is the first time that is left out, and so must be after " + Option.SINCE + ".");
    }
  }

  /** Those of a check, but a table without an end column counts as type 1. */
  public static Map<String, String> defaultsFor(TableSchema table, Map<String, String> variables) {
    Map<String, String> defaults = CheckJob.defaultsFor(table);
    if (table.column("valid_to") == null
        && Option.VALID_TO.valueIn(variables) == null
        && Option.VALID_TO.valueIn(defaults) == null
        && Option.SCD.valueIn(table.properties()) == null) {
      defaults.put(Option.SCD.toString(), "1");
    }
    return defaults;
  }

  public Target target() {
    return target;
  }

  public AsOf since() {
    return since;
  }

  public Optional<AsOf> until() {
    return Optional.ofNullable(until);
  }

  /** A time as the table's rows spell it, once their boundaries are converted. */
  public String textOf(AsOf time) {
    return time.textFor(target.history().time());
  }

  /**
   * Takes a row's boundaries as the table spells them. Without starts, all rows count that reach
   * the period.
   */
  public boolean isTouchedBy(@Nullable Object from, @Nullable Object to) {
    History history = target.history();
    Object end = to == null ? null : history.boundaries().readEnd(to);
    if (!history.storesStart()) {
      return end == null || !isBefore(end, since);
    }
    return holds(end) || (from != null && holds(history.boundaries().readStart(from)));
  }

  private boolean holds(@Nullable Object time) {
    return time != null && !isBefore(time, since) && (until == null || isBefore(time, until));
  }

  private boolean isBefore(Object time, AsOf point) {
    return PlainValues.compareTimes(time, target.history().plain(point)) < 0;
  }
}
