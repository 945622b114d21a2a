package org.hivemerge.core.jobs;

import java.util.HashMap;
import java.util.Map;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.options.Limits;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;

/** How much of a table's changes a diff shows. */
public final class Review {
  private static final int USUAL_LIMIT = 100;

  private Review() {}

  /** The number of keys whose values are shown. */
  public static int limit(MergeOptions options) {
    String text = options.given().get(Option.LIMIT);
    if (text == null) {
      return options.showKeys() ? USUAL_LIMIT : 0;
    }
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > Limits.KEYS_SHOWN) {
      throw Option.LIMIT.refuse(
          "is "
              + Messages.quote(text)
              + ", but must be a number of keys from 0 to "
              + Limits.KEYS_SHOWN
              + ".");
    }
    if (!options.showKeys() && Integer.parseInt(text) > 0) {
      throw Option.LIMIT.refuse(
          "has no effect unless " + Option.SHOW_KEYS + " is true. Set that, or leave it out.");
    }
    return Integer.parseInt(text);
  }

  /** The variables of a diff as those of a merge that gets as far as fetching its rows. */
  public static Map<String, String> asMerge(Map<String, String> variables) {
    Map<String, String> ofMerge = new HashMap<>(variables);
    ofMerge.keySet().removeIf(name -> Option.find(name) == Option.DRY_RUN);
    ofMerge.put(Option.DRY_RUN.toString(), "false");
    return ofMerge;
  }
}
