package org.hivemerge.core.commit;

import java.util.HashMap;
import java.util.Map;
import org.hivemerge.core.ledger.RunOptions;

/**
 * All that a running script remembers, as the texts {@code hive_merge.*}. In Hive they are the
 * session's variables, which any user can set, so no note carries a right.
 */
public final class Notes {
  private static final String PREFIX = "hive_merge.";

  private final Map<String, String> variables;

  public Notes(Map<String, String> variables) {
    this.variables = variables;
  }

  /** Makes it the ledger of a run that names none. */
  public void putLedgerOfTarget(String ledger) {
    variables.put(RunOptions.LEDGER_OF_TARGET, ledger);
  }

  /** Returns the empty text for a variable that is not set. */
  public String get(String name) {
    return variables.getOrDefault(PREFIX + name, "");
  }

  public void put(String name, String value) {
    variables.put(PREFIX + name, value);
  }

  public Map<String, String> getAll(String group) {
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

  public void putAll(String group, Map<String, String> values) {
    values.forEach((name, value) -> put(group + name, value));
  }

  public void removeAll(String group) {
    variables.keySet().removeIf(name -> name.startsWith(PREFIX + group));
  }

  public void clear() {
    removeAll("");
  }
}
