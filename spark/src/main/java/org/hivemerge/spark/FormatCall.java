package org.hivemerge.spark;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.jobs.Counts;
import org.hivemerge.spark.jobs.EraseJob;
import org.hivemerge.spark.jobs.MergeJob;
import org.hivemerge.spark.jobs.Request;
import org.hivemerge.spark.jobs.Source;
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
  private static final String READMIT = "readmit";
  private static final List<String> ACTIONS = Arrays.asList(MERGE, "erase", READMIT);
  private static final Map<SparkSession, Map<TableName, Counts>> LAST =
      Collections.synchronizedMap(new WeakHashMap<>());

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
    if (!ACTIONS.contains(action)) {
      throw ConnectorOptions.bad(ACTION, action, "merge, erase or readmit");
    }
    String table = Option.TARGET.valueIn(variables);
    if (table == null) {
      throw Option.TARGET.refuse(
          "is not set. Name it, as in .option(\"target\", \"acid.dw.customer\").");
    }
    target = new NamedTable(Option.TARGET.label(), table, connection);
  }

  /** Takes the id of the stream, if there is one, and the number of its micro-batch. */
  Counts run(Source source, @Nullable String query, long batch) {
    Map<TableName, Counts> last = LAST.computeIfAbsent(spark, unused -> new ConcurrentHashMap<>());
    last.remove(target.name);
    Request request = new Request(spark, target.settings, target.name, variables, source);
    Counts counts =
        action.equals(MERGE)
            ? MergeJob.run(request, query, batch)
            : EraseJob.run(request, action.equals(READMIT), query != null);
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
