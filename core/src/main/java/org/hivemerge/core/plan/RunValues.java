package org.hivemerge.core.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The pieces of SQL that differ from run to run. A written plan holds variables in their place. */
final class RunValues {
  private final boolean written;
  private final Map<String, Supplier<String>> used = new LinkedHashMap<>();

  RunValues(boolean written) {
    this.written = written;
  }

  static String variable(String name) {
    return "${hivevar:hive_merge." + name + "}";
  }

  boolean areVariables() {
    return written;
  }

  String of(String name, Supplier<String> sql) {
    if (!written) {
      return sql.get();
    }
    used.put(name, sql);
    return variable(name);
  }

  /** This run's values for the variables that were handed out. */
  Map<String, String> bindings() {
    Map<String, String> bindings = new LinkedHashMap<>();
    used.forEach((name, sql) -> bindings.put(name, sql.get()));
    return bindings;
  }
}
