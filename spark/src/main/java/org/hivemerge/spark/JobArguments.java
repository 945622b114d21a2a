package org.hivemerge.spark;

import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.jobs.SparkJob;
import org.hivemerge.spark.remote.RemoteJobs;
import org.jspecify.annotations.Nullable;

/** A job's arguments, sorted by who reads them. */
final class JobArguments {
  /** The options, by names such as {@code merge.key}. */
  final Map<String, String> variables = new HashMap<>();

  final Map<String, String> own = new HashMap<>();

  /** For {@link ConnectorOptions}. */
  final Map<String, String> connection = new HashMap<>();

  /** For {@link RemoteJobs}. */
  final Map<String, String> ofServer = new TreeMap<>();

  private final SparkJob job;

  /** Takes the names as people type them. */
  JobArguments(SparkJob job, Collection<Map.Entry<String, String>> arguments) {
    this.job = job;
    arguments.forEach(argument -> take(argument.getKey().trim(), argument.getValue()));
  }

  String target() {
    String table = Option.TARGET.valueIn(variables);
    if (table == null) {
      throw Option.TARGET.refuse(
          "is not set. Name it, as in target => 'acid.dw.customer' or .option(\"target\", \"acid.dw.customer\").");
    }
    return table;
  }

  /** The table or view with the job's batch or keys, if they name one. */
  @Nullable String source() {
    return job.takesBatch() || job.takesKeys() ? Option.SOURCE.valueIn(variables) : null;
  }

  private void take(String name, String value) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (job.ownArguments().contains(lowerCase)) {
      putOnce(own, lowerCase, value);
    } else if (RemoteJobs.ARGUMENTS.contains(lowerCase)) {
      // No message may quote a url, which could hold a password.
      if (!value.trim().isEmpty()) {
        ofServer.put(lowerCase, value);
      }
    } else if (!Option.claims(name) && ConnectorOptions.takes(name)) {
      putOnce(connection, name, value);
    } else if (!value.trim().isEmpty()) {
      putOnce(
          variables,
          Option.named(Option.claims(name) ? name : Option.PREFIX + name).toString(),
          value);
    }
  }

  private static void putOnce(Map<String, String> arguments, String name, String value) {
    String earlier = arguments.put(name, value);
    if (earlier != null && !earlier.trim().equals(value.trim())) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          name
              + " is set twice, to "
              + Messages.quote(earlier)
              + " and "
              + Messages.quote(value)
              + ".");
    }
  }
}
