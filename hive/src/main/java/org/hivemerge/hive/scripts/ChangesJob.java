package org.hivemerge.hive.scripts;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.ReviewSql;
import org.hivemerge.hive.sql.ScriptSession;

/** Shows what a type 2 table recorded between two times. */
final class ChangesJob extends Job {
  private final ScriptSession script;
  private final HivePipeline statements;

  ChangesJob(ScriptSession session, HivePipeline pipeline) {
    super(session, pipeline);
    script = session;
    statements = pipeline;
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(new Phase("list", this::list), new Phase("show", this::show));
  }

  @Override
  public Result result() {
    return new Result(Collections.emptyList());
  }

  private String list() {
    MergeOptions options = options();
    Period period = Period.ofChanges(options, session.catalog());
    review(options, period).listRecorded(statements.plan(), period);
    return "Reading what "
        + options.target()
        + " recorded from "
        + period.textOf(period.since())
        + period.until().map(until -> " until " + period.textOf(until)).orElse(" on");
  }

  private String show() {
    MergeOptions options = options();
    return review(options, Period.ofChanges(options, session.catalog()))
        .show(
            statements.plan(),
            true,
            Review.overwritten(options, session.recordIfAny().map(job -> job.record().meaning())));
  }

  private ReviewSql review(MergeOptions options, Period period) {
    return new ReviewSql(options, StoredColumns.ofKeys(period.target()), script);
  }

  private MergeOptions options() {
    return session.historyOptions(Option.SINCE, Option.UNTIL, Option.LIMIT);
  }
}
