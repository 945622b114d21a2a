package org.hivemerge.spark.acid.metastore;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Spelling;
import org.hivemerge.core.text.Durations;

/** The options of a catalog or a format, and the metastore that they name. */
public final class ConnectorOptions {
  private static final List<String> OPTIONS =
      Arrays.asList("uri", "catalog", "lock_timeout", "nanos", "dropped_partitions");
  private static final List<String> SPARKS_OWN =
      Arrays.asList("defaultdatabase", "checkpointlocation", "queryname");

  private final Map<String, String> options = new TreeMap<>();
  private final Map<String, String> hadoopSettings = new TreeMap<>();
  private final Duration lockTimeout;
  private final boolean truncatesNanos;
  private final boolean ignoresDroppedPartitions;
  private final Metastore metastore;

  /** A name with a dot in it is a setting of Hadoop, Hive or ORC. */
  public ConnectorOptions(Map<String, String> given) {
    given.forEach(this::take);
    lockTimeout = duration(options.getOrDefault("lock_timeout", "10m"));
    truncatesNanos = allows("nanos", "truncate");
    ignoresDroppedPartitions = allows("dropped_partitions", "ignore");
    Configuration conf = hadoopConf();
    metastore =
        new Metastore(
            options.getOrDefault("uri", defaultUris(conf)),
            options
                .getOrDefault("catalog", conf.getTrimmed("metastore.catalog.default", "hive"))
                .toLowerCase(Locale.ROOT),
            conf);
  }

  /** Tells whether a format's option is one for this class. */
  public static boolean takes(String name) {
    String option = name.trim().toLowerCase(Locale.ROOT);
    return option.contains(".") || OPTIONS.contains(option) || SPARKS_OWN.contains(option);
  }

  public static String defaultUris(Configuration conf) {
    return conf.getTrimmed("hive.metastore.uris", conf.getTrimmed("metastore.thrift.uris", ""));
  }

  public Metastore metastore() {
    return metastore;
  }

  public Duration lockTimeout() {
    return lockTimeout;
  }

  public boolean truncatesNanos() {
    return truncatesNanos;
  }

  public boolean ignoresDroppedPartitions() {
    return ignoresDroppedPartitions;
  }

  /** A new copy, with the current session's settings. */
  public Configuration hadoopConf() {
    return hadoopConf(hadoopSettings);
  }

  /** The same for options that need name no metastore. */
  public static Configuration hadoopConf(Map<String, String> options) {
    Configuration conf = SparkSession.active().sessionState().newHadoopConf();
    options.forEach(
        (name, value) -> {
          if (name.contains(".")) {
            conf.set(name.trim(), value);
          }
        });
    return conf;
  }

  private void take(String name, String value) {
    String option = name.trim().toLowerCase(Locale.ROOT);
    if (option.contains(".")) {
      hadoopSettings.put(name.trim(), value);
    } else if (!takes(option)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "There is no option "
              + Messages.quote(name)
              + ". Did you mean "
              + Spelling.nearest(option, OPTIONS)
              + "?");
    } else if (!value.trim().isEmpty()) {
      options.put(option, value.trim());
    }
  }

  private static Duration duration(String text) {
    Duration duration = Durations.parse(text.matches("\\d+") ? text + "s" : text);
    if (duration == null) {
      throw bad("lock_timeout", text, "a time such as 30s, 10m or 2h");
    }
    return duration;
  }

  /** For an option that is either refuse, as by default, or this word. */
  private boolean allows(String option, String word) {
    String text = options.getOrDefault(option, "refuse");
    if (!text.equalsIgnoreCase("refuse") && !text.equalsIgnoreCase(word)) {
      throw bad(option, text, "refuse or " + word);
    }
    return text.equalsIgnoreCase(word);
  }

  public static Refusal bad(String option, String value, String expected) {
    return Refusal.of(
        ErrorCode.MERGE_BAD_OPTION,
        "The option " + option + " is " + Messages.quote(value) + ". Give " + expected + ".");
  }
}
