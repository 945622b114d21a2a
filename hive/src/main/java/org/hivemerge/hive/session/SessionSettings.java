package org.hivemerge.hive.session;

import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.hive.sql.HiveSettings;
import org.jspecify.annotations.Nullable;

/** Changes a session's settings for a while, as far as its administrator allows. */
public final class SessionSettings {
  private static final String CHANGED = "setting.changed.";
  private static final String ORIGINAL = "setting.original.";

  private final HiveConf conf;
  private final Notes variables;

  public SessionSettings(HiveConf conf, Notes variables) {
    this.conf = conf;
    this.variables = variables;
  }

  /** Skips a setting that this Hive does not have. Those of Tez and ORC are unset by default. */
  public void apply(Map<String, String> settings) {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String name = setting.getKey();
      String original = conf.getRaw(name);
      if (original != null || !name.startsWith("hive.")) {
        if (original != null) {
          variables.put(ORIGINAL + name, original);
        }
        variables.put(CHANGED + name, setting.getValue());
        setIfAllowed(conf, name, setting.getValue());
      }
    }
  }

  /**
   * Leaves alone a setting that the user has changed again since. Anyone can set these variables,
   * so they reach only settings that a script changes, and that the user could change too.
   */
  public void restore() {
    Map<String, String> originals = variables.getAll(ORIGINAL);
    variables
        .getAll(CHANGED)
        .forEach(
            (name, value) -> {
              if (HiveSettings.isChangeable(name)
                  && value.equals(conf.getRaw(name))
                  && !isLocked(conf, name)) {
                put(conf, name, originals.get(name));
              }
            });
    variables.removeAll(CHANGED);
    variables.removeAll(ORIGINAL);
  }

  /**
   * Tries a change and reads it back, because a setting in hive.conf.locked.list ignores one
   * silently.
   */
  public static boolean isLocked(HiveConf conf, String name) {
    String value = conf.getRaw(name);
    String other = value + "?";
    setIfAllowed(conf, name, other);
    boolean locked = !other.equals(conf.getRaw(name));
    if (!locked) {
      put(conf, name, value);
    }
    return locked;
  }

  private static void put(HiveConf conf, String name, @Nullable String value) {
    if (value == null) {
      conf.unset(name);
    } else {
      conf.set(name, value);
    }
  }

  private static void setIfAllowed(HiveConf conf, String name, String value) {
    try {
      conf.verifyAndSet(name, value);
    } catch (IllegalArgumentException restricted) {
      // The planner has asked which settings are locked, and does without them.
    }
  }
}
