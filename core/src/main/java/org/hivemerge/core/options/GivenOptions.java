package org.hivemerge.core.options;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.values.Cleaning;
import org.jspecify.annotations.Nullable;

/**
 * The options' texts, from variables and from the target's properties, and the options that all
 * scripts share.
 */
public final class GivenOptions implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final Pattern QUOTED = Pattern.compile("(['\"])([^'\"]*+)\\1");

  private final Map<Option, String> given;
  private final Map<Option, String> defaults;

  private final String currentDatabase;

  /** The source, if a program has found it already. */
  private final @Nullable TableName foundSource;

  private final TableName target;
  private final Map<String, String> targetProperties;
  private final List<String> key;
  private final boolean dryRun;

  /**
   * Reads the options, or refuses them.
   *
   * @param variables names such as {@code merge.key}, with their values; an empty one is not set
   * @param properties gives the properties of a table
   * @param own the options of this job that no merge has
   */
  public GivenOptions(
      Map<String, String> variables,
      String currentDatabase,
      Function<TableName, Map<String, String>> properties,
      Option... own) {
    this(variables, targetOf(variables, currentDatabase), currentDatabase, null, properties, own);
  }

  private GivenOptions(
      Map<String, String> variables,
      TableName target,
      String currentDatabase,
      @Nullable TableName foundSource,
      Function<TableName, Map<String, String>> properties,
      Option... own) {
    this.currentDatabase = currentDatabase;
    this.foundSource = foundSource;
    this.target = target;
    given = read(variables);
    for (Option option : given.keySet()) {
      if (option.is(Trait.OF_OTHER_JOB) && !Arrays.asList(own).contains(option)) {
        throw option.refuse("belongs to another script, and would have no effect. Leave it out.");
      }
    }
    targetProperties = properties.apply(target);
    defaults = defaultsOf(target, targetProperties);
    for (Map.Entry<Option, String> stored : defaults.entrySet()) {
      if (!given.containsKey(stored.getKey())) {
        LostCharacters.requireNone(stored.getKey(), stored.getValue(), targetProperties);
      }
    }
    key = Names.columns(Option.KEY, required(Option.KEY, "id"));
    if (key.size() > Limits.KEY_COLUMNS) {
      throw Option.KEY.refuse(
          "names " + key.size() + " columns, but the limit is " + Limits.KEY_COLUMNS + ".");
    }
    dryRun = is(Option.DRY_RUN);
  }

  /**
   * For a program that has found the tables itself. The option source may give unnamed rows a name,
   * but the target's default source is not theirs.
   */
  public static GivenOptions forTables(
      Map<String, String> variables,
      TableName target,
      @Nullable TableName source,
      Function<TableName, Map<String, String>> properties,
      Option... own) {
    boolean isNamedByOption =
        Objects.equals(source, TableName.UNNAMED) && Option.SOURCE.valueIn(variables) != null;
    return new GivenOptions(
        variables, target, target.database(), isNamedByOption ? null : source, properties, own);
  }

  /** For a script that needs no other option. */
  public static TableName targetOf(Map<String, String> variables, String currentDatabase) {
    String text = read(variables).get(Option.TARGET);
    if (text == null) {
      throw missing(Option.TARGET, "dw.customer");
    }
    return Names.table(Option.TARGET, text, currentDatabase);
  }

  /** For a job that needs no key. */
  public static boolean asksForDryRun(Map<String, String> variables) {
    String text = read(variables).get(Option.DRY_RUN);
    return text != null && Boolean.TRUE.equals(Option.DRY_RUN.syntax().read(Option.DRY_RUN, text));
  }

  public TableName target() {
    return target;
  }

  public Map<String, String> targetProperties() {
    return Collections.unmodifiableMap(targetProperties);
  }

  /** Refuses options that name none. */
  public TableName source() {
    TableName source =
        foundSource != null
            ? foundSource
            : Names.table(Option.SOURCE, required(Option.SOURCE, "stg.customer"), currentDatabase);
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

  public Cleaning cleaning() {
    return new Cleaning(is(Option.TRIM), is(Option.BLANK_IS_NULL));
  }

  public @Nullable String get(Option option) {
    return given.containsKey(option) ? given.get(option) : defaults.get(option);
  }

  /** What the option's {@link Syntax} makes of its text or its default. Null stands for none. */
  public @Nullable Object value(Option option) {
    String text = get(option);
    return text == null && option.byDefault().isEmpty()
        ? null
        : option.syntax().read(option, Objects.toString(text, option.byDefault()));
  }

  public boolean is(Option option) {
    return Boolean.TRUE.equals(value(option));
  }

  String required(Option option, String example) {
    String value = get(option);
    if (value == null) {
      throw missing(option, example);
    }
    return value;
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
    return option.syntax() == Syntax.SQL ? value : unquoted(value);
  }

  public static String unquoted(String value) {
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
