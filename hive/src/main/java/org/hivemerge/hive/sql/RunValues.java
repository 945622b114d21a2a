package org.hivemerge.hive.sql;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.hivemerge.hive.client.Outlook;

/** The pieces of SQL that differ from run to run. A written plan holds variables in their place. */
public final class RunValues {
  private final boolean written;
  private final Map<String, Supplier<String>> used = new LinkedHashMap<>();

  public RunValues(boolean written) {
    this.written = written;
  }

  public boolean areVariables() {
    return written;
  }

  public String of(String name, Supplier<String> sql) {
    if (!written) {
      return sql.get();
    }
    used.put(name, sql);
    return Outlook.line(name);
  }

  /** This run's values for the variables that were handed out. */
  public Map<String, String> bindings() {
    Map<String, String> bindings = new LinkedHashMap<>();
    used.forEach((name, sql) -> bindings.put(name, sql.get()));
    return bindings;
  }
}
