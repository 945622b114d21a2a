package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;

/** Goes through a merge up to its first write, and shows what that would change. */
public final class DiffJob extends MergeJob {
  public DiffJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public void announce() {}

  @Override
  public List<TableName> written() {
    return Collections.emptyList();
  }

  @Override
  public List<Phase> phases() {
    List<Phase> phases = phasesBeforeWrites();
    phases.add(new Phase("list", this::list));
    phases.add(
        new Phase("show", () -> Review.show(reviewer(), options(), false, Collections.emptySet())));
    return phases;
  }

  @Override
  public Result result() {
    return reviewer().result();
  }

  @Override
  public void finish() {}

  @Override
  MergeOptions readOptions() {
    return new MergeOptions(
        session.given(Review.asMerge(session.variables()), TableSchema::properties, Option.LIMIT),
        session.start());
  }

  @Override
  RunOptions run() {
    return RunOptions.NONE;
  }

  @Override
  String begin(Merge merge) {
    // Its options are refused now, and not after the costly phases.
    Review.limit(options());
    return "Trying a merge of " + merge.describe() + ". Nothing is written";
  }

  private String list() {
    merge().requireFetched(findings());
    if (!merge().writes(findings())) {
      return "The merge would change nothing";
    }
    reviewer().listEdits(merge().pass(), newRows());
    return "Comparing the values of " + Messages.count(findings().changedKeys(), "key");
  }

  private Pipeline.Reviewer reviewer() {
    return pipeline.reviewer(options(), merge().pass().stored);
  }
}
