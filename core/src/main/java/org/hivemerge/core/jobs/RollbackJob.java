package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.ReservedIds;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Rollback}. The memory comes last, because a rerun needs it to tell which keys are
 * new.
 */
public final class RollbackJob extends Job {
  private @Nullable Rollback rollback;

  public RollbackJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  @Override
  public List<TableName> written() {
    return isDryRun() ? Collections.emptyList() : new ArrayList<>(rollback().watched().keySet());
  }

  @Override
  public void open() {
    pipeline.requireWritable(rollback().pass.options.target(), true, Collections.emptyList());
    if (!isDryRun()) {
      session.announce(JobEntry.Kind.ROLLBACK);
    }
    rollback().requireFitting(session.openRecord().record().meaning());
    Map<TableName, CommittedIds> seen = new HashMap<>();
    rollback()
        .watched()
        .forEach(
            (table, exists) ->
                seen.put(table, exists ? session.seenWrites(table) : CommittedIds.NONE));
    session.commit.watchOnly(seen);
  }

  @Override
  public List<Phase> phases() {
    return Arrays.asList(
        new Phase("compare", this::compare),
        new Phase("inspect", this::inspect),
        new Phase("fetch", this::fetch),
        new Phase("reserve", this::reserve),
        new Phase("note", this::note),
        new Phase("apply", this::apply),
        new Phase("forget", this::forget));
  }

  @Override
  public Result result() {
    Map<String, Object> counts = new LinkedHashMap<>();
    EnumSet.range(Undoable.UNDONE_KEYS, Undoable.FORGOTTEN_EVENTS)
        .forEach(count -> counts.put(count.label(), findings().keys(count)));
    return Result.of(counts);
  }

  @Override
  public void finish() {
    rollback().finish(session.record(), session.ownWrites());
  }

  private String compare() {
    pipeline.compare(rollback().pass);
    return "Finding what " + session.target() + " recorded from " + rollback().sinceText() + " on";
  }

  private String inspect() {
    rollback().requireNoProblem(findings());
    if (writesTarget()) {
      rollback().ids().ifPresent(ids -> pipeline.findHighestIds(rollback().pass, ids));
    }
    return rollback().pass.target.overwrites()
        ? session.warning(
            "Warning: a rollback leaves the overwritten columns of "
                + session.target()
                + " as they are. A restore from Spark takes those back too")
        : "";
  }

  private String fetch() {
    if (writesTarget()) {
      pipeline.fetch(rollback().pass, newRows());
    }
    return "";
  }

  /** The highest id may be about to leave the target, and no merge may have reserved it. */
  private String reserve() {
    if (findings().fetchedOtherRows()) {
      throw Refusal.conflict(session.target() + " changed");
    }
    ReservedIds ids = rollback().ids().orElse(null);
    if (ids == null || !writesTarget() || !reserve(ids, rollback().pass)) {
      return "";
    }
    return "Noting the highest id in " + ids.name();
  }

  private String note() {
    if (!writesTarget() && !forgets()) {
      return isDryRun() ? "Dry run: nothing is written" : "There is nothing to take back";
    }
    pipeline.setProperties(session.target(), rollback().note());
    return "Noting the rollback in the properties of "
        + session.target()
        + ", so that no token skips the reload";
  }

  private String apply() {
    rollback().start(session.record(), findings());
    if (!writesTarget()) {
      return "";
    }
    pipeline.writeTarget(rollback().pass, newRows());
    return "Taking back "
        + Messages.count(findings().keys(Undoable.UNDONE_KEYS), "key")
        + " of "
        + session.target();
  }

  private String forget() {
    if (!forgets()) {
      return "";
    }
    pipeline.writeEvents(rollback().pass, "");
    return "Forgetting "
        + Messages.count(findings().keys(Undoable.FORGOTTEN_EVENTS), "event")
        + " in "
        + rollback().events.name();
  }

  private boolean writesTarget() {
    return !isDryRun() && findings().keys(Undoable.UNDONE_KEYS) > 0;
  }

  private boolean forgets() {
    return !isDryRun() && findings().keys(EditKind.FORGET) > 0;
  }

  private boolean isDryRun() {
    return rollback().pass.options.dryRun();
  }

  private NewRows newRows() {
    return new NewRows(rollback().pass, session.run().token());
  }

  private Rollback rollback() {
    if (rollback == null) {
      rollback = new Rollback(session.historyOptions(Option.SINCE), session.catalog());
    }
    return rollback;
  }
}
