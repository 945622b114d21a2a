package org.hivemerge.udf.session;

import java.util.HashMap;
import java.util.Map;

/** The Hive variables {@code hive_merge.*}, which hold all that a running merge remembers. */
final class RunVariables {
  private static final String PREFIX = "hive_merge.";

  private final Map<String, String> variables;

  RunVariables(Map<String, String> variables) {
    this.variables = variables;
  }

  /** Returns the empty text for a variable that is not set. */
  String get(String name) {
    return variables.getOrDefault(PREFIX + name, "");
  }

  void put(String name, String value) {
    variables.put(PREFIX + name, value);
  }

  Map<String, String> getAll(String group) {
    String start = PREFIX + group;
    Map<String, String> found = new HashMap<>();
    variables.forEach(
        (name, value) -> {
          if (name.startsWith(start)) {
            found.put(name.substring(start.length()), value);
          }
        });
    return found;
  }

  void putAll(String group, Map<String, String> values) {
    values.forEach((name, value) -> put(group + name, value));
  }

  void removeAll(String group) {
    variables.keySet().removeIf(name -> name.startsWith(PREFIX + group));
  }

  void clear() {
    removeAll("");
  }
}
