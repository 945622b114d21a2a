package org.hivemerge.spark.merge;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.Intent;
import org.hivemerge.core.options.Option;
import org.hivemerge.spark.commit.Protocol;
import org.jspecify.annotations.Nullable;

/** One try at a merge, as the ledger sees it. It begins before any option can be refused. */
final class Attempt {
  final RunOptions run;
  final CommitProtocol commit;

  /** The name of its run, unless the user has given one. */
  final String ownToken;

  /** Takes the token of a micro-batch, which overrules that of the program. */
  Attempt(Request request, KnownTables tables, @Nullable String streamToken) {
    Intent intent =
        new Intent(
            request.variables,
            request.target.database(),
            request.target,
            tables.properties(request.target));
    String ledger = intent.get(Option.LEDGER);
    Map<String, String> variables = new HashMap<>(request.variables);
    variables.put(Option.LEDGER.toString(), ledger == null ? "" : ledger);
    Configuration conf = request.settings.hadoopConf();
    run = new RunOptions(variables, name -> streamToken == null ? conf.getRaw(name) : null);
    commit = Protocol.of(request.spark, request.settings, run);
    ownToken = streamToken == null ? "untitled-" + UUID.randomUUID() : streamToken;
    if (!intent.isDryRun()) {
      commit.announce(request.target, run, ownToken);
    }
  }

  /** Runs the merge. A refusal goes in the ledger, or says that the target was written. */
  Counts recording(Supplier<Counts> merge) {
    try {
      return Request.refusing(merge);
    } catch (Refusal refusal) {
      throw commit.committedSoFar().isEmpty()
          ? commit.refused(refusal)
          : refusal.followedBy(commit.committedSoFar().trim());
    }
  }
}
