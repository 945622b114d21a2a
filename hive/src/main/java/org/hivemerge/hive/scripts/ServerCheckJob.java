package org.hivemerge.hive.scripts;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.jobs.CheckJob;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.HiveServer;
import org.hivemerge.hive.sql.Report;
import org.hivemerge.hive.sql.ScriptSession;
import org.hivemerge.hive.sql.ServerCheck;

/** Prints a table's faults, and then whether the server suits a merge into it. */
final class ServerCheckJob extends CheckJob {
  private final HiveServer server;
  private final HivePipeline statements;

  ServerCheckJob(ScriptSession session, HivePipeline pipeline) {
    super(session, pipeline);
    server = session.server();
    statements = pipeline;
  }

  @Override
  public List<Phase> phases() {
    List<Phase> phases = new ArrayList<>(super.phases());
    phases.add(new Phase("show", this::show));
    return phases;
  }

  @Override
  public Result result() {
    return new ServerCheck(server, pass().target, session.obstaclesOfTarget()).result();
  }

  private String show() {
    statements.plan().add(Report.select(super.result()));
    return "Listing the faults";
  }
}
