package org.hivemerge.core.options;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/** Reads names as people type them: in any letter case, with spaces around, in backticks or not. */
public final class Names {
  private static final Pattern NAME =
      Pattern.compile("\\s*+(?:`((?:[^`]++|``)++)`\\s*+|([^`,.]++))");

  private Names() {}

  /** Writes a name as these methods read it, whatever characters it holds. */
  public static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String quoted(TableName table) {
    return (table.database().isEmpty() ? "" : quoted(table.database()) + ".")
        + quoted(table.table());
  }

  static TableName table(Option option, String text, String currentDatabase) {
    String expected = "a table, as name or database.name";
    List<String> parts = split(option, text, '.', expected);
    // Hive itself takes `database.table` for two names.
    if (parts.size() == 1) {
      parts = Arrays.asList(parts.get(0).split("\\.", -1));
    }
    if (parts.size() > 2 || parts.contains("")) {
      throw malformed(option, text, expected);
    }
    return new TableName(
        parts.size() == 2 ? parts.get(0) : currentDatabase, parts.get(parts.size() - 1));
  }

  /** The parts of a table's name, which may start with a catalog. They keep their letter case. */
  public static List<String> parts(Option option, String text) {
    return split(option, text, '.', "the name of a table or view", Names::asTyped);
  }

  /** Refuses anything but one name, in the words of the given flag. */
  public static String database(String flag, String text) {
    Matcher name = NAME.matcher(GivenOptions.unquoted(text.trim()));
    if (!name.matches()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          flag + " is " + Messages.quote(text) + ", but must be the name of a database.");
    }
    return nameIn(name);
  }

  static List<String> columns(Option option, String text) {
    List<String> names = split(option, text, ',', "column names, with commas between them");
    if (new HashSet<>(names).size() < names.size()) {
      throw option.refuse("names a column twice: " + Messages.list(names) + ".");
    }
    return Collections.unmodifiableList(names);
  }

  static String column(Option option, String text) {
    String expected = "one column's name";
    List<String> names = split(option, text, ',', expected);
    if (names.size() > 1) {
      throw malformed(option, text, expected);
    }
    return names.get(0);
  }

  private static List<String> split(Option option, String text, char separator, String expected) {
    return split(option, text, separator, expected, Names::nameIn);
  }

  private static List<String> split(
      Option option,
      String text,
      char separator,
      String expected,
      Function<Matcher, String> reading) {
    List<String> names = new ArrayList<>();
    Matcher name = NAME.matcher(text);
    for (int at = 0; name.region(at, text.length()).lookingAt(); at = name.end() + 1) {
      names.add(reading.apply(name));
      if (name.end() == text.length()) {
        return names;
      }
      if (text.charAt(name.end()) != separator) {
        break;
      }
    }
    throw malformed(option, text, expected);
  }

  private static String nameIn(Matcher name) {
    return asTyped(name).toLowerCase(Locale.ROOT);
  }

  private static String asTyped(Matcher name) {
    return name.group(1) != null ? name.group(1).replace("``", "`") : name.group(2).trim();
  }

  private static RuntimeException malformed(Option option, String text, String expected) {
    return option.refuse("is " + Messages.quote(text) + ", but must be " + expected + ".");
  }
}
