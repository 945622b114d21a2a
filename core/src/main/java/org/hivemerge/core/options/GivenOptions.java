package org.hivemerge.core.options;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.StatementText;
import org.hivemerge.core.values.Cleaning;
import org.jspecify.annotations.Nullable;

/**
 * The options' texts, from variables and from the target's properties, and the options that all
 * scripts share.
 */
public final class GivenOptions {
  static final String NONE = "none";

  private static final Pattern QUOTED = Pattern.compile("(['\"])([^'\"]*+)\\1");

  private final Map<Option, String> given;
  private final Map<Option, String> defaults;
  private final String currentDatabase;
  private final TableName target;
  private final Map<String, String> targetProperties;
  private final List<String> key;
  private final boolean dryRun;
  private final boolean needsSourceName;

  /**
   * Reads the options, or refuses them.
   *
   * @param variables names such as {@code merge.key}, with their values; an empty one is not set
   * @param properties gives the properties of a table
   */
  public GivenOptions(
      Map<String, String> variables,
      String currentDatabase,
      Function<TableName, Map<String, String>> properties) {
    this(variables, currentDatabase, properties, true);
  }

  /** Also takes a script's own options, which no merge has. */
  public GivenOptions(
      Map<String, String> variables,
      String currentDatabase,
      Function<TableName, Map<String, String>> properties,
      Option... own) {
    this(variables, currentDatabase, properties, true, own);
  }

  private GivenOptions(
      Map<String, String> variables,
      String currentDatabase,
      Function<TableName, Map<String, String>> properties,
      boolean needsSourceName,
      Option... own) {
    this.needsSourceName = needsSourceName;
    this.currentDatabase = currentDatabase;
    given = read(variables);
    for (Option option : given.keySet()) {
      if (!option.suitsMerge() && !Arrays.asList(own).contains(option)) {
        throw option.refuse("belongs to another script, and would have no effect. Leave it out.");
      }
    }
    target = targetOf(variables, currentDatabase);
    targetProperties = properties.apply(target);
    defaults = defaultsOf(target, targetProperties);
    key = Names.columns(Option.KEY, required(Option.KEY, "id"));
    if (key.size() > Limits.KEY_COLUMNS) {
      throw Option.KEY.refuse(
          "names " + key.size() + " columns, but the limit is " + Limits.KEY_COLUMNS + ".");
    }
    dryRun = flag(Option.DRY_RUN, false);
  }

  /** For a program that hands the source's rows over. The target's default source is not theirs. */
  public static GivenOptions forRows(
      Map<String, String> variables,
      String currentDatabase,
      Function<TableName, Map<String, String>> properties) {
    return new GivenOptions(variables, currentDatabase, properties, false);
  }

  /** For a script that needs no other option. */
  public static TableName targetOf(Map<String, String> variables, String currentDatabase) {
    String text = read(variables).get(Option.TARGET);
    if (text == null) {
      throw missing(Option.TARGET, "dw.customer");
    }
    return Names.table(Option.TARGET, text, currentDatabase);
  }

  public TableName target() {
    return target;
  }

  public Map<String, String> targetProperties() {
    return Collections.unmodifiableMap(targetProperties);
  }

  /** Refuses options that name none. */
  public TableName source() {
    if (!needsSourceName && !given.containsKey(Option.SOURCE)) {
      return TableName.UNNAMED;
    }
    TableName source =
        Names.table(Option.SOURCE, required(Option.SOURCE, "stg.customer"), currentDatabase);
    if (target.equals(source)) {
      throw Option.SOURCE.refuse("names the target, " + target + ". Name the staging table.");
    }
    return source;
  }

  /** The options that variables set. */
  public Map<Option, String> explicit() {
    return Collections.unmodifiableMap(given);
  }

  public List<String> key() {
    return key;
  }

  /** The key that the target's properties name. It is empty if they name none. */
  public List<String> keyOfTarget() {
    String text = defaults.get(Option.KEY);
    return text == null ? Collections.emptyList() : Names.columns(Option.KEY, text);
  }

  public boolean dryRun() {
    return dryRun;
  }

  /** Null if only NULL ends an open version. */
  public @Nullable AsOf openEnd() {
    String text = unlessNone(Option.OPEN_END);
    return text == null || text.equalsIgnoreCase("null") ? null : AsOf.parse(Option.OPEN_END, text);
  }

  /** Null if the boundaries are times or plain integers. */
  public @Nullable TimeFormat timeFormat() {
    String pattern = unlessNone(Option.TIME_FORMAT);
    return pattern == null ? null : new TimeFormat(pattern);
  }

  public Cleaning cleaning() {
    return new Cleaning(flag(Option.TRIM, false), flag(Option.BLANK_IS_NULL, false));
  }

  public @Nullable String get(Option option) {
    return given.containsKey(option) ? given.get(option) : defaults.get(option);
  }

  /** On one line and without comments, so that it can stand anywhere in a statement. */
  public @Nullable String predicate(Option option) {
    String text = get(option);
    return text == null ? null : StatementText.normalize(text).replace("\n", "\\n");
  }

  String get(Option option, String byDefault) {
    String value = get(option);
    return value == null ? byDefault : value;
  }

  String required(Option option, String example) {
    String value = get(option);
    if (value == null) {
      throw missing(option, example);
    }
    return value;
  }

  boolean flag(Option option, boolean byDefault) {
    return choice(option, get(option, Boolean.toString(byDefault)), "false", "true").equals("true");
  }

  /** Null for the word none, by which a variable overrides a property. */
  @Nullable String unlessNone(Option option) {
    String text = get(option, NONE);
    return text.equalsIgnoreCase(NONE) ? null : text;
  }

  /** A column that is itself named none takes backticks. */
  @Nullable String columnOrNone(Option option, String byDefault) {
    String text = get(option, byDefault);
    return text.equalsIgnoreCase(NONE) ? null : Names.column(option, text);
  }

  @Nullable String column(Option option) {
    return columnOrNone(option, NONE);
  }

  List<String> columns(Option option) {
    String text = unlessNone(option);
    return text == null ? Collections.emptyList() : Names.columns(option, text);
  }

  BigDecimal share(Option option, String byDefault) {
    String text = get(option, byDefault);
    if (text.matches("(\\d{1,3}(\\.\\d{0,30})?|\\.\\d{1,30}) ?%?")) {
      BigDecimal share =
          new BigDecimal(text.replaceAll("[ %]", "")).movePointLeft(text.endsWith("%") ? 2 : 0);
      if (share.compareTo(BigDecimal.ONE) <= 0) {
        return share;
      }
    }
    throw option.refuse(
        "is " + Messages.quote(text) + ", but must be a share from 0 to 1, such as 0.25 or 25%.");
  }

  /**
   * Refuses an option that would have no effect, because its user expects one. A default may wait
   * for its turn.
   */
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

  private static Map<Option, String> read(Map<String, String> variables) {
    Map<Option, String> options = new EnumMap<>(Option.class);
    Map<String, String> sorted = new TreeMap<>(variables);
    sorted.forEach(
        (variable, value) -> {
          if (!value.trim().isEmpty()) {
            options.computeIfAbsent(
                Option.named(variable),
                option -> plain(option, String.valueOf(option.valueIn(sorted))));
          }
        });
    return options;
  }

  /** Hive's SET keeps the quotes that people put around a value. */
  private static String plain(Option option, String value) {
    if (value.length() > Limits.OPTION_LENGTH) {
      throw option.refuse(
          "has " + value.length() + " characters, but the limit is " + Limits.OPTION_LENGTH + ".");
    }
    return option.isPredicate() ? value : unquoted(value);
  }

  static String unquoted(String value) {
    Matcher quoted = QUOTED.matcher(value);
    return quoted.matches() ? quoted.group(2).trim() : value;
  }

  private static Map<Option, String> defaultsOf(TableName target, Map<String, String> properties) {
    Map<String, String> claimed = new HashMap<>(properties);
    claimed.keySet().removeIf(name -> !Option.claims(name));
    try {
      Map<Option, String> defaults = read(claimed);
      for (Option option : defaults.keySet()) {
        if (!option.suitsTable()) {
          throw option.refuse("cannot have a default.");
        }
      }
      return defaults;
    } catch (Refusal refusal) {
      throw refusal.followedBy("It is a property of " + target + ": correct it with ALTER TABLE.");
    }
  }

  private static Refusal missing(Option option, String example) {
    return option.refuse(
        String.format(
            "is not set. Set it for each merge, as in --hivevar %s=%s or .option(\"%s\", \"%2$s\").",
            option, example, option.label()));
  }
}
