package org.hivemerge.core.jobs;

import java.util.Collections;
import java.util.List;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.rules.NarrowRow;

/** Lets erased keys in again, by deleting their digests. */
public final class ReadmitJob extends EraseJob {
  public ReadmitJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public List<Phase> phases() {
    List<Phase> phases = phasesBeforeWrites();
    phases.add(new Phase("forget", this::forget));
    return phases;
  }

  @Override
  public Result result() {
    return Result.of(Collections.singletonMap("readmitted_keys", findings().keys(Erasable.KNOWN)));
  }

  @Override
  public void finish() {
    record();
  }

  @Override
  JobEntry.Kind kind() {
    return JobEntry.Kind.READMIT;
  }

  private String forget() {
    erasure().requireList();
    erasure().requireSoundList(findings());
    return erasure().isDryRun() || findings().keys(Erasable.KNOWN) == 0
        ? "No keys are let in again"
        : delete(NarrowRow.Side.ERASED, erasure().erased().name(), Erasable.KNOWN);
  }
}
