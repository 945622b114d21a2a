package org.hivemerge.udf.session;

import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;

/** Changes a session's settings for a while, as far as its administrator allows. */
final class SessionSettings {
  private static final String CHANGED = "setting.changed.";
  private static final String ORIGINAL = "setting.original.";

  private final HiveConf conf;
  private final RunVariables variables;

  SessionSettings(HiveConf conf, RunVariables variables) {
    this.conf = conf;
    this.variables = variables;
  }

  /** Skips a setting that this Hive does not have. Those of Tez and ORC are unset by default. */
  void apply(Map<String, String> settings) {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String name = setting.getKey();
      String original = conf.getRaw(name);
      if (original != null || !name.startsWith("hive.")) {
        if (original != null) {
          variables.put(ORIGINAL + name, original);
        }
        variables.put(CHANGED + name, setting.getValue());
        setIfAllowed(name, setting.getValue());
      }
    }
  }

  /** Leaves alone a setting that the user has changed again since. */
  void restore() {
    Map<String, String> originals = variables.getAll(ORIGINAL);
    for (Map.Entry<String, String> changed : variables.getAll(CHANGED).entrySet()) {
      String name = changed.getKey();
      if (changed.getValue().equals(conf.getRaw(name))) {
        String original = originals.get(name);
        if (original == null) {
          conf.unset(name);
        } else {
          setIfAllowed(name, original);
        }
      }
    }
    variables.removeAll(CHANGED);
    variables.removeAll(ORIGINAL);
  }

  private void setIfAllowed(String name, String value) {
    try {
      conf.verifyAndSet(name, value);
    } catch (IllegalArgumentException restricted) {
      // The merge is right without it, only slower.
    }
  }
}
