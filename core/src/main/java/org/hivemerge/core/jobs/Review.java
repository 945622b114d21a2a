package org.hivemerge.core.jobs;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Meaning;
import org.jspecify.annotations.Nullable;

/** How much of a table's changes a diff shows. */
public final class Review {
  /** The action of a count that cannot be known. */
  public static final String UNKNOWN = "unknown";

  private static final int USUAL_LIMIT = 100;

  private Review() {}

  /** The number of keys whose values are shown. */
  public static int limit(MergeOptions options) {
    String text = options.given().get(Option.LIMIT);
    int limit = text == null && !options.is(Option.SHOW_KEYS) ? 0 : limit(text, "keys");
    if (!options.is(Option.SHOW_KEYS) && limit > 0) {
      throw Option.LIMIT.refuse(
          "has no effect unless " + Option.SHOW_KEYS + " is true. Set that, or leave it out.");
    }
    return limit;
  }

  /** Takes the option's text, and the word for what it counts. */
  public static int limit(@Nullable String text, String things) {
    if (text != null && (!text.matches("\\d{1,9}") || Integer.parseInt(text) > Limits.KEYS_SHOWN)) {
      throw Option.LIMIT.refuse(
          String.format(
              "is %s, but must be a number of %s from 0 to %s.",
              Messages.quote(text), things, Limits.KEYS_SHOWN));
    }
    return text == null ? USUAL_LIMIT : Integer.parseInt(text);
  }

  /** Returns a line of progress. */
  static String show(
      Pipeline.Reviewer reviewer,
      MergeOptions options,
      boolean withTimes,
      Set<String> overwritten) {
    int limit = limit(options);
    String progress =
        "Counting the changes, and showing "
            + (limit == 0 ? "no keys" : "up to " + Messages.count(limit, "key"));
    String unknown =
        overwritten.isEmpty()
            ? ""
            : ". Warning: "
                + Messages.list(overwritten)
                + " may have changed too, but an overwritten value leaves no trace";
    return (reviewer.show(withTimes, overwritten) ? progress : "There are no changes") + unknown;
  }

  /** The columns that a table's merges overwrite, by the options or by its record. */
  static Set<String> overwritten(MergeOptions options, Optional<Meaning> recorded) {
    Set<String> columns = new TreeSet<>();
    for (Option role : EnumSet.of(Option.OVERWRITE, Option.OVERWRITE_ALL)) {
      columns.addAll(options.list(role));
      recorded.ifPresent(meaning -> columns.addAll(meaning.columns(role)));
    }
    return columns;
  }

  /** The variables of a diff as those of a merge that gets as far as fetching its rows. */
  static Map<String, String> asMerge(Map<String, String> variables) {
    Map<String, String> ofMerge = new HashMap<>(variables);
    ofMerge.keySet().removeIf(name -> Option.find(name) == Option.DRY_RUN);
    ofMerge.put(Option.DRY_RUN.toString(), "false");
    return ofMerge;
  }
}
