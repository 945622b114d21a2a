package org.hivemerge.core.options;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.text.Labelled;
import org.jspecify.annotations.Nullable;

/** The names that may follow {@code merge.} in a variable. */
public enum Option implements Labelled {
  TARGET,
  SOURCE,
  KEY,
  SCD,
  AS_OF,
  HASH,
  VALID_FROM,
  VALID_TO,
  CURRENT,
  OPEN_END,
  IGNORE,
  CURRENT_VALUES,
  INCLUSIVE_END,
  TIME_FORMAT,
  FIRST_FROM,
  OVERWRITE,
  OVERWRITE_ALL,
  VERSION_ID,
  WRITTEN_AT,
  WRITTEN_BY,
  DELETE_WHEN,
  SNAPSHOT,
  SCOPE,
  MAX_DELETE,
  SEQUENCE,
  OLDEST_EVENT,
  DATED_BY,
  SNAPSHOT_BY,
  PATCH,
  OMITTED,
  TRIM,
  BLANK_IS_NULL,
  MAX_REJECTED,
  NEW_COLUMNS,
  FIXED_PARTITIONS,
  LATE,
  REDEFINE,
  DRY_RUN,
  SHOW_KEYS,
  JAR,
  RUN,
  STEP,
  LEDGER,
  SINCE,
  UNTIL,
  LIMIT,
  WHERE;

  public static final String PREFIX = "merge.";

  /** Tells whether a variable is meant as an option, be it a known one or not. */
  public static boolean claims(String variable) {
    return variable.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** Tells whether a variable belongs to the whole script, and so outlives one merge. */
  public static boolean outlivesMerge(String variable) {
    Option option = find(variable);
    return option == JAR || option == RUN || option == LEDGER;
  }

  /** Only these are SQL. The values of all others stay text. */
  public boolean isPredicate() {
    return this == DELETE_WHEN || this == SCOPE || this == WHERE;
  }

  /** Tells whether a property of the target may give this option's default. */
  public boolean suitsTable() {
    return suitsMerge()
        && this != TARGET
        && this != JAR
        && this != RUN
        && this != STEP
        && this != REDEFINE;
  }

  /** False for an option that only other scripts take. */
  public boolean suitsMerge() {
    return this != SINCE && this != UNTIL && this != LIMIT && this != WHERE;
  }

  /** Finds the option that a variable sets, in any letter case. */
  public static @Nullable Option find(String variable) {
    for (Option option : values()) {
      if (option.toString().equalsIgnoreCase(variable.trim())) {
        return option;
      }
    }
    return null;
  }

  static Option named(String variable) {
    Option option = find(variable);
    if (option != null) {
      return option;
    }
    String nearest =
        Spelling.nearest(
            variable, Arrays.stream(values()).map(Option::toString).collect(Collectors.toList()));
    throw new Refusal(
        ErrorCode.MERGE_BAD_OPTION,
        (variable.length() > Limits.NAME ? Messages.quote(variable) : variable)
            + " is not an option. The nearest known one is "
            + nearest
            + ".");
  }

  /**
   * Returns this option's value without the spaces around it, or null if it is empty or not set.
   */
  public @Nullable String valueIn(Map<String, String> variables) {
    String found = null;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String value =
          toString().equalsIgnoreCase(variable.getKey().trim()) ? variable.getValue().trim() : "";
      if (value.isEmpty()) {
        continue;
      }
      if (found != null && !found.equals(value)) {
        throw refuse(
            "is set twice, to " + Messages.quote(found) + " and " + Messages.quote(value) + ".");
      }
      found = value;
    }
    return found;
  }

  /** Refuses this option. The detail continues a sentence that starts with the option's name. */
  public Refusal refuse(String detail) {
    return new Refusal(ErrorCode.MERGE_BAD_OPTION, this + " " + detail);
  }

  /**
   * This option's line in a merge's meaning. It has none at its default, which is null or empty.
   */
  String meaning(@Nullable Object value) {
    return value == null || value.toString().isEmpty() ? "" : "\n" + this + "=" + value;
  }

  /** The variable's name, such as {@code merge.as_of}. */
  @Override
  public String toString() {
    return PREFIX + label();
  }
}
