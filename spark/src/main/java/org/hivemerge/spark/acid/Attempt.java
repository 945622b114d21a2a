package org.hivemerge.spark.acid;

import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.jspecify.annotations.Nullable;

/**
 * One try at a merge, as the ledger and the record see it. It begins before any option can be
 * refused.
 */
public final class Attempt {
  private static final Set<ErrorCode> UNRECORDED =
      EnumSet.of(ErrorCode.MERGE_COMMIT_IN_DOUBT, ErrorCode.MERGE_METASTORE_AWAY);

  public final RunOptions run;
  public final CommitProtocol commit;

  /** The name of its run, unless the user has given one. */
  public final String ownToken;

  private final @Nullable RecordedJob job;

  /**
   * Has the ledger expect a refusal, unless this is a dry run.
   *
   * @param stored the target, if there is such a table
   * @param streamToken that of a micro-batch, which overrules the program's
   */
  public Attempt(
      SparkSession spark,
      ConnectorOptions settings,
      TableName target,
      Map<String, String> given,
      @Nullable TableSchema stored,
      @Nullable String streamToken) {
    Map<String, String> properties = stored == null ? Collections.emptyMap() : stored.properties();
    Outline outline = new Outline(given, target.database(), target, properties);
    String ledger = outline.get(Option.LEDGER);
    Map<String, String> variables = new HashMap<>(given);
    variables.put(Option.LEDGER.toString(), ledger == null ? "" : ledger);
    Configuration conf = settings.hadoopConf();
    run = new RunOptions(variables, name -> streamToken == null ? conf.getRaw(name) : null);
    commit = Protocol.of(spark, settings, run);
    ownToken = streamToken == null ? "untitled-" + UUID.randomUUID() : streamToken;
    job =
        stored == null || stored.kind() != TableSchema.Kind.FULL_ACID
            ? null
            : settings
                .metastore()
                .tables()
                .find(target)
                .map(table -> AcidRecordFolder.jobOn(settings, table))
                .orElse(null);
    if (!outline.isDryRun()) {
      commit.announce(target, run, ownToken);
      if (job != null) {
        job.announce(
            new Job(
                Job.Kind.MERGE,
                UUID.randomUUID().toString(),
                Instant.now(),
                streamToken == null ? run.token() : streamToken));
      }
    }
  }

  /** Only once the target has proved to be a full ACID table. */
  public RecordedJob job() {
    return Objects.requireNonNull(job);
  }

  /** Records a refusal, or has it say that the target was written. Returns the one to throw. */
  public Refusal refused(Refusal refusal) {
    if (!commit.committedSoFar().isEmpty()) {
      return refusal.followedBy(commit.committedSoFar().trim());
    }
    // After these, the merge may have committed, or the metastore would keep us waiting again.
    if (job != null && !UNRECORDED.contains(refusal.code())) {
      job.refused(refusal.code());
    }
    return commit.refused(refusal);
  }
}
