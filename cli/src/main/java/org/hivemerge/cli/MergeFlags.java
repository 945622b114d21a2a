package org.hivemerge.cli;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Syntax;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The options of a merge as flags. The server reads their values, so that scripts and the command
 * agree.
 */
final class MergeFlags {

  /** The flag that names a database in place of the target. */
  static final String ALL = "--all";

  private static final int FIRST_PLACE = 100;

  /** As in Beeline, a predicate's line may be a comment that starts with #, which SQL lacks. */
  private static final Pattern STRING_OR_HASH_COMMENT =
      Pattern.compile(
          "('(?:[^'\\\\]++|\\\\(?s:.))*+'|\"(?:[^\"\\\\]++|\\\\(?s:.))*+\"|`[^`]*+`|--.*)|\n\\h*#.*");

  private MergeFlags() {}

  static void add(CommandSpec command, Collection<Option> options) {
    for (Option option : options) {

      OptionSpec.Builder flag =
          OptionSpec.builder(flag(option))
              .type(String.class)
              .paramLabel(option.placeholder())
              .description(option.help())
              .order(FIRST_PLACE + command.options().size())
              .required(option == Option.TARGET && command.findOption(ALL) == null);
      command.addOption(
          (option.syntax() == Syntax.SWITCH ? flag.arity("0..1").fallbackValue("true") : flag)
              .build());
    }
  }

  static Map<String, String> given(CommandSpec command) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Option option : Option.all(each -> each != Option.JAR)) {
      OptionSpec flag = command.findOption(flag(option));
      String value = flag == null ? null : flag.getValue();
      if (value != null) {
        variables.put(
            option.toString(),
            (option.syntax() == Syntax.SQL)
                ? STRING_OR_HASH_COMMENT.matcher(value).replaceAll("$1")
                : value);
      }
    }
    return variables;
  }

  private static String flag(Option option) {
    return "--" + option.label().replace('_', '-');
  }
}
