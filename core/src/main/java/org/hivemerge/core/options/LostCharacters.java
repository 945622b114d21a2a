package org.hivemerge.core.options;

import java.util.Map;
import org.hivemerge.core.error.Messages;

/**
 * Hive's schema for MySQL keeps properties in Latin-1, and stores any other character as a question
 * mark. A predicate would then match other rows. So a further property repeats the options'
 * characters beyond ASCII, and shows such a loss.
 */
public final class LostCharacters {
  private static final String SAMPLE = "hive_merge.characters";

  private LostCharacters() {}

  /** Adds that property, if there is any such character. */
  public static void addSampleTo(Map<String, String> properties) {
    String beyondAscii = String.join("", properties.values()).replaceAll("\\p{ASCII}", "");
    if (!beyondAscii.isEmpty()) {
      properties.put(SAMPLE, beyondAscii);
    }
  }

  /** Takes an option's default, from a table with these properties. */
  static void requireNone(Option option, String value, Map<String, String> properties) {
    if (value.contains("?") && properties.getOrDefault(SAMPLE, "").contains("?")) {
      throw option.refuse(
          "is "
              + Messages.quote(value)
              + " in the target's properties, where the metastore's database has put question marks for some characters."
              + " Give the option with each merge. Or set the property again, and in a predicate write such a character as \\uFF71. Then unset the property "
              + SAMPLE
              + ".");
    }
  }
}
