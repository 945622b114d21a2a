package org.hivemerge.hive.scripts;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.core.jobs.EraseJob;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.jobs.Job;
import org.hivemerge.core.jobs.Phase;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.options.Option;
import org.hivemerge.hive.sql.HiveEraser;
import org.hivemerge.hive.sql.HivePipeline;
import org.hivemerge.hive.sql.ScriptSession;

/** Says whether erased keys have left the disk: all of them, or for a receipt the listed ones. */
final class EraseStatusJob extends Job {
  private final ScriptSession script;
  private final HivePipeline statements;

  EraseStatusJob(ScriptSession session, HivePipeline pipeline) {
    super(session, pipeline);
    script = session;
    statements = pipeline;
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(new Phase("search", this::search), new Phase("show", () -> ""));
  }

  @Override
  public Result result() {
    return Result.of(script.erasedFiles().status(isReceipt()));
  }

  private String search() {
    ErasureSearch search = new ErasureSearch(session.target(), session.catalog());
    search.tables().forEach(session.catalog()::requireSelect);
    if (isReceipt()) {
      statements
          .eraser(new Erasure(EraseJob.optionsIn(session), session.catalog()))
          .searchForListed();
      return "Looking for the listed keys in the files of " + search.target();
    }
    if (!search.isNeeded()) {
      return "No key of " + search.target() + " has been erased";
    }
    HiveEraser.searchForAll(search, script, statements.plan());
    return "Looking for erased keys in the files of " + search.target();
  }

  private boolean isReceipt() {
    return Stream.of(Option.SOURCE, Option.WHERE)
        .anyMatch(option -> option.valueIn(session.variables()) != null);
  }
}
