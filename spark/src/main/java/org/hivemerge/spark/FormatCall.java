package org.hivemerge.spark;

import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.hivemerge.core.jobs.EraseJob;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.ReadmitJob;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.AcidStore;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.jobs.Counts;
import org.hivemerge.spark.jobs.JobRunner;
import org.hivemerge.spark.jobs.Request;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.store.MicroBatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.runtime.BoxedUnit;

/**
 * The options of one call of format("hive-merge"), sorted into the merge's and the connection's.
 */
final class FormatCall {
  private static final Logger LOG = LoggerFactory.getLogger(MergeFormat.class);
  private static final String ACTION = "action";
  private static final String MERGE = "merge";
  private static final Map<String, BiFunction<Session, Pipeline, Job>> ACTIONS = new HashMap<>();
  private static final Map<SparkSession, Map<TableName, Counts>> LAST =
      Collections.synchronizedMap(new WeakHashMap<>());

  static {
    ACTIONS.put(MERGE, MergeJob::new);
    ACTIONS.put("erase", EraseJob::new);
    ACTIONS.put("readmit", ReadmitJob::new);
  }

  private final SparkSession spark;
  private final Map<String, String> variables = new HashMap<>();
  private final Map<String, String> connection = new HashMap<>();
  private final NamedTable target;
  private String action = MERGE;

  FormatCall(SparkSession spark, scala.collection.immutable.Map<String, String> options) {
    this.spark = spark;
    // Spark hands the names over in lower case, which Hadoop's settings do not allow.
    (options instanceof CaseInsensitiveMap
            ? ((CaseInsensitiveMap<String>) options).originalMap()
            : options)
        .foreach(
            option -> {
              take(option._1().trim(), option._2() == null ? "" : option._2());
              return BoxedUnit.UNIT;
            });
    if (!ACTIONS.containsKey(action)) {
      throw ConnectorOptions.bad(ACTION, action, "merge, erase or readmit");
    }
    String table = Option.TARGET.valueIn(variables);
    if (table == null) {
      throw Option.TARGET.refuse(
          "is not set. Name it, as in .option(\"target\", \"acid.dw.customer\").");
    }
    target = new NamedTable(Option.TARGET.label(), table, connection);
  }

  Counts run(Source source, @Nullable MicroBatch microBatch) {
    Map<TableName, Counts> last = LAST.computeIfAbsent(spark, unused -> new ConcurrentHashMap<>());
    last.remove(target.name);
    Request request =
        new Request(
            spark, new AcidStore(target.settings), target.name, variables, source, microBatch);
    Counts counts = new JobRunner(request, Objects.requireNonNull(ACTIONS.get(action))).run();
    LOG.info("{} {}: {}", action, target.name, counts);
    last.put(target.name, counts);
    return counts;
  }

  Counts lastCounts() {
    Counts counts = LAST.getOrDefault(spark, Collections.emptyMap()).get(target.name);
    if (counts == null) {
      throw Option.TARGET.refuse(
          "is "
              + target.name
              + ", whose last merge in this session has not succeeded. To read its rows, use format(\"hive-acid\").");
    }
    return counts;
  }

  private void take(String name, String value) {
    if (name.equalsIgnoreCase(ACTION)) {
      action = value.trim().toLowerCase(Locale.ROOT);
    } else if (!Option.claims(name) && ConnectorOptions.takes(name)) {
      connection.put(name, value);
    } else {
      String variable =
          (Option.claims(name) ? name : Option.PREFIX + name).toLowerCase(Locale.ROOT);
      // The same name in another letter case, so that an option which is given twice is refused as
      // such.
      variables.put(
          variables.containsKey(variable) ? variable.toUpperCase(Locale.ROOT) : variable, value);
    }
  }
}
