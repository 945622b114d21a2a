package org.hivemerge.hive.scripts;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.MergeJob;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.ReviewSql;
import org.hivemerge.hive.sql.ScriptSession;

/** Goes through a merge up to its first write, and shows what that would change. */
final class DiffJob extends MergeJob {
  private final ScriptSession script;
  private final HivePipeline statements;

  DiffJob(ScriptSession session, HivePipeline pipeline) {
    super(session, pipeline);
    script = session;
    statements = pipeline;
  }

  @Override
  public void announce() {}

  @Override
  public List<Phase> phases() {
    List<Phase> phases = phasesBeforeWrites();
    phases.add(new Phase("list", this::list));
    phases.add(
        new Phase("show", () -> review().show(statements.plan(), false, Collections.emptySet())));
    return phases;
  }

  @Override
  public Result result() {
    return new Result(Collections.emptyList());
  }

  @Override
  public void finish() {}

  @Override
  protected MergeOptions readOptions() {
    return new MergeOptions(
        session.given(Review.asMerge(session.variables()), TableSchema::properties, Option.LIMIT),
        session.start());
  }

  @Override
  protected RunOptions run() {
    return RunOptions.NONE;
  }

  @Override
  protected String begin(Merge merge) {
    // Its options are refused now, and not after the costly phases.
    review();
    return "Trying a merge of " + merge.describe() + ". Nothing is written";
  }

  private String list() {
    merge().requireFetched(findings());
    if (!merge().writes(findings())) {
      return "The merge would change nothing";
    }
    review().listEdits(statements.plan());
    return "Comparing the values of " + Messages.count(findings().changedKeys(), "key");
  }

  private ReviewSql review() {
    return new ReviewSql(options(), merge().pass().stored, script);
  }
}
