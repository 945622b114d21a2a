package org.hivemerge.core.options;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** What a merge is about, as far as that can be read even from options that are refused. */
public final class Outline {
  private final Map<String, String> variables;
  private final String currentDatabase;
  private final TableName target;
  private final Map<String, String> properties;

  /** Takes the target's properties. */
  public Outline(
      Map<String, String> variables,
      String currentDatabase,
      TableName target,
      Map<String, String> properties) {
    this.variables = variables;
    this.currentDatabase = currentDatabase;
    this.target = target;
    this.properties = properties;
  }

  /** Takes what {@link GivenOptions} takes. It is empty if the options name no target. */
  public static Optional<Outline> of(
      Map<String, String> variables,
      String currentDatabase,
      Function<TableName, Map<String, String>> properties) {
    return Optional.ofNullable(valueOf(Option.TARGET, variables))
        .map(text -> Names.table(Option.TARGET, text, currentDatabase))
        .map(target -> new Outline(variables, currentDatabase, target, properties.apply(target)));
  }

  public TableName target() {
    return target;
  }

  public Optional<TableName> source() {
    return Optional.ofNullable(get(Option.SOURCE))
        .map(text -> Names.table(Option.SOURCE, text, currentDatabase));
  }

  /** The text of a variable, or else of the target's property. */
  public @Nullable String get(Option option) {
    String given = valueOf(option, variables);
    return given != null ? given : valueOf(option, properties);
  }

  /** Anything but a clear no may be meant as one. */
  public boolean isDryRun() {
    String text = get(Option.DRY_RUN);
    return text != null && !text.equalsIgnoreCase("false");
  }

  private static @Nullable String valueOf(Option option, Map<String, String> texts) {
    String text = option.valueIn(texts);
    return text == null ? null : GivenOptions.unquoted(text);
  }
}
