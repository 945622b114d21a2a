package org.hivemerge.spark.commit;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.Outline;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.settings.Settings;
import org.jspecify.annotations.Nullable;

/** One try at a merge, as the ledger sees it. It begins before any option can be refused. */
public final class Attempt {
  public final RunOptions run;
  public final CommitProtocol commit;

  /** The name of its run, unless the user has given one. */
  public final String ownToken;

  /**
   * Has the ledger expect a refusal, unless this is a dry run.
   *
   * @param properties those of the target
   * @param streamToken that of a micro-batch, which overrules the program's
   */
  public Attempt(
      SparkSession spark,
      Settings settings,
      TableName target,
      Map<String, String> given,
      Map<String, String> properties,
      @Nullable String streamToken) {
    Outline outline = new Outline(given, target.database(), target, properties);
    String ledger = outline.get(Option.LEDGER);
    Map<String, String> variables = new HashMap<>(given);
    variables.put(Option.LEDGER.toString(), ledger == null ? "" : ledger);
    Configuration conf = settings.hadoopConf();
    run = new RunOptions(variables, name -> streamToken == null ? conf.getRaw(name) : null);
    commit = Protocol.of(spark, settings, run);
    ownToken = streamToken == null ? "untitled-" + UUID.randomUUID() : streamToken;
    if (!outline.isDryRun()) {
      commit.announce(target, run, ownToken);
    }
  }

  /** Records a refusal, or has it say that the target was written. Returns the one to throw. */
  public Refusal refused(Refusal refusal) {
    return commit.committedSoFar().isEmpty()
        ? commit.refused(refusal)
        : refusal.followedBy(commit.committedSoFar().trim());
  }
}
