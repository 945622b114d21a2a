package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.time.Instant;
import java.util.HashMap;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** All from which a task makes the same {@link Merge} as the driver. */
final class MergeSpec implements Serializable {
  private static final long serialVersionUID = 1L;

  final KnownTables tables;
  final @Nullable String token;

  private final HashMap<String, String> variables;
  private final TableName target;
  private final Instant start;
  private final Trust trust;
  private transient @Nullable Merge merge;

  MergeSpec(
      Request request, KnownTables tables, Instant start, @Nullable String token, Trust trust) {
    this.trust = trust;
    this.variables = request.variables;
    this.target = request.target;
    this.tables = tables;
    this.start = start;
    this.token = token;
  }

  /** Throws a {@link Refusal} if the options do not fit the tables. */
  Merge merge() {
    if (merge == null) {
      merge =
          new Merge(
              new MergeOptions(GivenOptions.forRows(variables, target, tables::properties), start),
              tables,
              trust);
    }
    return merge;
  }
}
