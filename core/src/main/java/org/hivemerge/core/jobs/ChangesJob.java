package org.hivemerge.core.jobs;

import java.util.Arrays;
import java.util.List;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;

/** Shows what a type 2 table recorded between two times. */
public final class ChangesJob extends Job {
  public ChangesJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(new Phase("list", this::list), new Phase("show", this::show));
  }

  @Override
  public Result result() {
    return reviewer().result();
  }

  private String list() {
    Period period = period();
    reviewer().listRecorded(period);
    return "Reading what "
        + session.target()
        + " recorded from "
        + period.textOf(period.since())
        + period.until().map(until -> " until " + period.textOf(until)).orElse(" on");
  }

  private String show() {
    return Review.show(
        reviewer(),
        options(),
        true,
        Review.overwritten(options(), session.recordIfAny().map(job -> job.record().meaning())));
  }

  private Pipeline.Reviewer reviewer() {
    return pipeline.reviewer(options(), StoredColumns.ofKeys(period().target()));
  }

  /** Anyone may have filled the table, so it need not be writable. */
  private Period period() {
    MergeOptions options = options();
    return new Period(
        options,
        Lookup.table(session.catalog(), Option.TARGET, options.target()),
        "Run a diff before a merge instead.");
  }

  private MergeOptions options() {
    return session.historyOptions(Option.SINCE, Option.UNTIL, Option.LIMIT);
  }
}
