package org.hivemerge.core.jobs;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.hivemerge.core.options.Option;

/** Says whether erased keys have left the disk: all of them, or for a receipt the listed ones. */
public final class EraseStatusJob extends Job {
  public EraseStatusJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(new Phase("search", this::search), new Phase("show", () -> ""));
  }

  @Override
  public Result result() {
    return Result.of(pipeline.erasureStatus(isReceipt()));
  }

  private String search() {
    ErasureSearch search = new ErasureSearch(session.target(), session.catalog());
    search.tables().forEach(session.catalog()::requireSelect);
    if (isReceipt()) {
      Erasure listed = new Erasure(EraseJob.optionsIn(session), session.catalog());
      listed.requireSpeltKeys();
      pipeline.eraser(listed).searchForListed();
      return "Looking for the listed keys in the files of " + search.target();
    }
    if (!search.isNeeded()) {
      return "No key of " + search.target() + " has been erased";
    }
    pipeline.searchForErased(search);
    return "Looking for erased keys in the files of " + search.target();
  }

  private boolean isReceipt() {
    return session.hasRows()
        || Stream.of(Option.SOURCE, Option.WHERE)
            .anyMatch(option -> option.valueIn(session.variables()) != null);
  }
}
