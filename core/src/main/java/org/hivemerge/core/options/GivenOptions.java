package org.hivemerge.core.options;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The options' texts, and the options that a merge and an erasure share. */
public final class GivenOptions {
  private final Map<Option, String> given = new EnumMap<>(Option.class);
  private final TableName target;
  private final TableName source;
  private final List<String> key;
  private final boolean dryRun;

  /** Takes names such as {@code merge.key}, with their values. An empty one is not set. */
  public GivenOptions(Map<String, String> variables, String currentDatabase) {
    Map<String, String> sorted = new TreeMap<>(variables);
    sorted.forEach(
        (variable, value) -> {
          if (!value.trim().isEmpty()) {
            given.computeIfAbsent(Option.named(variable), option -> option.valueIn(sorted));
          }
        });
    target = Names.table(Option.TARGET, required(Option.TARGET, "dw.customer"), currentDatabase);
    source = Names.table(Option.SOURCE, required(Option.SOURCE, "stg.customer"), currentDatabase);
    key = Names.columns(Option.KEY, required(Option.KEY, "id"));
    dryRun = flag(Option.DRY_RUN, false);
    if (target.equals(source)) {
      throw Option.SOURCE.refuse("names the target, " + target + ". Name the staging table.");
    }
  }

  /** For a script that needs no other option. */
  public static TableName targetOf(Map<String, String> variables, String currentDatabase) {
    String text = Option.TARGET.valueIn(variables);
    if (text == null) {
      throw missing(Option.TARGET, "dw.customer");
    }
    return Names.table(Option.TARGET, text, currentDatabase);
  }

  public TableName target() {
    return target;
  }

  public TableName source() {
    return source;
  }

  public List<String> key() {
    return key;
  }

  public boolean dryRun() {
    return dryRun;
  }

  @Nullable String get(Option option) {
    return given.get(option);
  }

  String get(Option option, String byDefault) {
    return given.getOrDefault(option, byDefault);
  }

  String required(Option option, String example) {
    String value = given.get(option);
    if (value == null) {
      throw missing(option, example);
    }
    return value;
  }

  boolean flag(Option option, boolean byDefault) {
    return choice(option, get(option, Boolean.toString(byDefault)), "false", "true").equals("true");
  }

  /** Refuses an option that would have no effect, because its user expects one. */
  void requireOnlyIf(Option option, boolean inEffect, String condition) {
    if (!inEffect && given.containsKey(option)) {
      throw option.refuse("has no effect unless " + condition + ". Set that, or leave it out.");
    }
  }

  static String choice(Option option, String value, String... choices) {
    String lowerCase = value.toLowerCase(Locale.ROOT);
    if (!Arrays.asList(choices).contains(lowerCase)) {
      throw option.refuse(
          "is " + Messages.quote(value) + ", but must be " + String.join(" or ", choices) + ".");
    }
    return lowerCase;
  }

  private static Refusal missing(Option option, String example) {
    return option.refuse(
        "is not set. Set it for each merge, as in --hivevar " + option + "=" + example + ".");
  }
}
