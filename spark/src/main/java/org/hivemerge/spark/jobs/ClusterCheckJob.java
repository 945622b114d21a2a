package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.List;
import org.hivemerge.core.jobs.CheckJob;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.jobs.Session;
import org.hivemerge.core.record.Obstacle;
import org.jspecify.annotations.Nullable;

/** A call has one result, so the obstacles follow the table's faults in the same columns. */
public final class ClusterCheckJob extends CheckJob {
  ClusterCheckJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public Result result() {
    return with(super.result(), session.obstaclesOfTarget());
  }

  public static Result with(Result faults, List<Obstacle> obstacles) {
    obstacles.forEach(
        obstacle ->
            faults.add(
                Arrays.<@Nullable Object>asList(
                    obstacle.verdict, null, obstacle.subject + " " + obstacle.reason)));
    return faults;
  }
}
