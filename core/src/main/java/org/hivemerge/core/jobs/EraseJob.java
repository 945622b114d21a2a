package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.record.RecordedJob;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.SideTable;
import org.hivemerge.core.sidetables.SideTableNames;
import org.hivemerge.core.sidetables.SideTableNames.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Erases keys. Their digests come first, so that no merge brings a key back halfway. The target
 * comes last, because the source may be a view that finds the keys in it.
 */
public class EraseJob extends Job {
  private static final String COMPACTIONS = "compactions";

  private @Nullable Erasure erasure;

  public EraseJob(Session session, Pipeline pipeline) {
    super(session, pipeline);
  }

  /** A phase of the first merge or erasure after a rename. */
  static String inherit(Pipeline pipeline, TableSchema target, ErasedKeys erased, Key key) {
    if (!erased.former().isPresent()) {
      return "";
    }
    pipeline.inheritErased(target, erased, key);
    return "Copying the erased keys from " + erased.former().get() + " to " + erased.name();
  }

  static GivenOptions optionsIn(Session session) {
    return session.given(
        session.variables(),
        target -> Erasure.defaultsAmong(target.properties(), session.record().record().meaning()),
        Option.WHERE);
  }

  @Override
  public List<TableName> written() {
    SideTableNames names = session.sideTables();
    return optionsIn(session).dryRun()
        ? Collections.emptyList()
        : Arrays.asList(
            session.target(),
            names.usual(Kind.ERASED),
            names.of(Kind.EVENTS),
            names.of(Kind.REJECTED));
  }

  @Override
  public void open() {
    if (!erasure().isDryRun()) {
      session.announce(kind());
    }
    erasure().requireFitting(session.openRecord().record().meaning());
    pipeline.requireWritable(session.target(), false, Collections.emptyList());
  }

  @Override
  public List<Phase> phases() {
    List<Phase> phases = phasesBeforeWrites();
    Collections.addAll(
        phases,
        new Phase("suppress", this::suppress),
        new Phase("forget", () -> deleteFrom(erasure().memory(), Side.EVENTS, Erasable.EVENTS)),
        new Phase(
            "discard", () -> deleteFrom(erasure().rejected(), Side.REJECTED, Erasable.REJECTS)),
        // Even if the count found no rows, because a merge may have added some since.
        new Phase(
            "apply", () -> writes() ? delete(Side.TARGET, session.target(), Erasable.ROWS) : ""),
        Phase.afterCommit("search", this::search),
        Phase.afterCommit("compact", this::compact));
    return phases;
  }

  @Override
  public Result result() {
    Map<String, Object> counts = new LinkedHashMap<>();
    counts.put("listed_keys", findings().keys(Erasable.KEYS));
    counts.put("erased_rows", findings().keys(Erasable.ROWS));
    counts.put("erased_events", findings().keys(Erasable.EVENTS));
    counts.put(COMPACTIONS, Long.parseLong("0" + session.notes.get(COMPACTIONS)));
    return Result.of(counts);
  }

  JobEntry.Kind kind() {
    return JobEntry.Kind.ERASE;
  }

  final List<Phase> phasesBeforeWrites() {
    return new ArrayList<>(
        Arrays.asList(
            new Phase("list", this::list),
            new Phase(
                "inherit",
                () ->
                    erasure().isDryRun()
                        ? ""
                        : inherit(
                            pipeline,
                            erasure().targetSchema(),
                            erasure().erased(),
                            erasure().key())),
            new Phase("compare", this::lookUp)));
  }

  final String delete(Side side, TableName table, Erasable found) {
    eraser().delete(side, table, findings().keys(found));
    return "Deleting from " + table;
  }

  /** Comes after the last write. */
  final void record() {
    RecordedJob record = session.record();
    record.describe(
        line -> {
          JobEntry counted = line.withCount(StepField.SOURCE_ROWS, findings().keys(Erasable.KEYS));
          return line.is(JobEntry.Kind.ERASE)
              ? counted.withCount(StepField.DELETED, findings().keys(Erasable.ROWS))
              : counted;
        });
    record.listSideTables(false, true);
    record.finish(session.ownWrites(), unchanged -> {});
  }

  final Erasure erasure() {
    if (erasure == null) {
      erasure = new Erasure(optionsIn(session), session.catalog());
    }
    return erasure;
  }

  private String list() {
    eraser().readList();
    return "Reading the keys of " + erasure().source();
  }

  private String lookUp() {
    eraser().lookUp();
    return "Looking them up in " + session.target();
  }

  private String suppress() {
    if (!erasure().isDryRun()) {
      eraser().requireRights();
    }
    erasure().requireSoundList(findings());
    erasure().requireReservedIds(findings());
    if (erasure().isDryRun()) {
      return "Dry run: nothing is written";
    }
    if (!writes()) {
      return erasure().where().isPresent()
          ? session.warning("Warning: no row meets " + Option.WHERE)
          : erasure().source() + " lists no keys";
    }
    eraser().suppress(session.start());
    return String.format(
        "Found %s with %s. Noting the keys in %s, so that merges leave them out",
        Messages.count(findings().keys(Erasable.KEYS), "key"),
        Messages.count(findings().keys(Erasable.ROWS), "row"),
        erasure().erased().name());
  }

  private String deleteFrom(SideTable table, Side side, Erasable found) {
    return writes() && table.exists() ? delete(side, table.name(), found) : "";
  }

  private String search() {
    record();
    if (erasure().isDryRun()) {
      return "";
    }
    if (!writes() && !erasure().erased().hasLists()) {
      return "No key of " + session.target() + " has been erased";
    }
    pipeline.searchForErased(new ErasureSearch(session.target(), session.catalog()));
    return "Looking for erased keys in the files of " + session.target();
  }

  private String compact() {
    if (!erasure().isDryRun()) {
      session.notes.put(COMPACTIONS, Long.toString(eraser().compact()));
    }
    return "";
  }

  private boolean writes() {
    return !erasure().isDryRun()
        && findings().keys(Erasable.KEYS) + findings().keys(Erasable.KEYLESS_ROWS) > 0;
  }

  private Pipeline.Eraser eraser() {
    return pipeline.eraser(erasure());
  }
}
