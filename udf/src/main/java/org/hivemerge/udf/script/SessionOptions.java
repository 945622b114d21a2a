package org.hivemerge.udf.script;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Trait;
import org.hivemerge.hive.session.SessionSettings;

/** The options that a user has set in a session. */
final class SessionOptions {
  private SessionOptions() {}

  /**
   * Removes one merge's options from the session and returns them. However the merge ends, the next
   * one then inherits nothing, not even a misspelt name, which Hive gives users no way to unset.
   */
  static Map<String, String> take(Map<String, String> variables, HiveConf conf) {
    Map<String, String> taken = new HashMap<>(variables);
    taken.keySet().removeIf(name -> !isOfOneMerge(name));
    variables.keySet().removeAll(taken.keySet());
    refuseSettings(conf);
    return taken;
  }

  /** {@code SET merge.dry_run=true} lacks its {@code hivevar:}, and must not go unnoticed. */
  private static void refuseSettings(HiveConf conf) {
    Option misplaced = null;
    for (Map.Entry<String, String> setting : conf) {
      Option option = isOfOneMerge(setting.getKey()) ? Option.find(setting.getKey()) : null;
      if (option != null) {
        if (!SessionSettings.isLocked(conf, setting.getKey())) {
          conf.unset(setting.getKey());
        }
        misplaced = option;
      }
    }
    if (misplaced != null) {
      throw misplaced.refuse(
          "was given as a setting, but options are variables. Use --hivevar, or SET hivevar:"
              + misplaced
              + "=...");
    }
  }

  private static boolean isOfOneMerge(String name) {
    Option option = Option.find(name);
    return Option.claims(name) && (option == null || !option.is(Trait.OF_SESSION));
  }
}
