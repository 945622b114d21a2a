package org.hivemerge.hive.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;

/**
 * Writes the statements that give Hive variables their exact values. Hive's SET has no quoting. It
 * drops empty lines, lines that start with #, and what follows two dashes. But it expands variables
 * only after that, so an empty one can shield those places.
 */
final class Variables {
  private static final String EMPTY = "hivevar:hive_merge_command.empty";
  private static final String SHIELD = "${" + EMPTY + "}";
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{[^}$ ]+}");

  private Variables() {}

  /** Takes names such as {@code merge.key}. */
  static List<String> assignments(Map<String, String> variables) {
    List<String> statements = new ArrayList<>();
    statements.add("SET " + EMPTY + "=");
    variables.forEach(
        (name, value) -> statements.add("SET hivevar:" + name + "=" + shielded(name, value)));
    return statements;
  }

  private static String shielded(String name, String value) {
    if (REFERENCE.matcher(value).find()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          name
              + " holds ${...}, which Hive would replace by a variable's value. Write the value"
              + " itself. In a predicate's string, write $\\173 for ${.");
    }
    return value.replace("--", "-" + SHIELD + "-" + SHIELD).replace("\n", "\n" + SHIELD);
  }
}
