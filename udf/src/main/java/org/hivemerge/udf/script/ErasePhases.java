package org.hivemerge.udf.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.session.RewriteHazards;
import org.hivemerge.hive.sql.ErasePlan;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.SearchPlan;
import org.hivemerge.hive.sql.Sql;
import org.hivemerge.udf.erasure.CompactionUnit;
import org.hivemerge.udf.erasure.FileSearch;
import org.hivemerge.udf.erasure.StrayFolders;

/** The work of the phases of erase.hql and erase-status.hql. */
final class ErasePhases {
  private static final String DIGESTS = "search.digests";
  private static final String PLACES = "search.place.";
  private static final String DOUBTS = "search.doubt.";

  private final ScriptState state;

  ErasePhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {

    switch (phase) {
      case LIST:
        return prepare();
      case LIST_INHERIT:
        return plan().inherit();
      case COUNT:
        return plan().count();
      case READMIT:
        state.job().describe(job -> job.with(Job.Field.JOB, Job.Kind.READMIT.label()));
        return plan().readmit(state.findings());
      case SUPPRESS:
        requireRights();
        return plan().suppress(state.findings(), state.start());
      case FORGET:
        return plan().forget(state.findings());
      case DISCARD:
        return plan().discard(state.findings());
      case DELETE:
        return plan().delete(state.findings());
      case SEARCH:
        complete();
        return options().dryRun()
            ? PhasePlan.idle("Dry run: no files are read")
            : SearchPlan.prepare(erasureSearch(), state.workTables());
      case COMPACT:
        return ErasePlan.report(state.findings(), options().dryRun() ? 0 : compact());
      case AUDIT:
        ErasureSearch sought = erasureSearch();
        return isReceipt()
            ? plan().prepareReceipt()
            : SearchPlan.prepare(sought, state.workTables());
      case STATUS:
        return status();
      default:
        throw new AssertionError(phase);
    }
  }

  /** Comes after the last write. */
  void complete() {
    Erasure.finish(state.job(), state.findings(), state.commit.ownWrites(state.target()));
  }

  /** Finds the places whose files hold an erased key, unless that is done. */
  String search() {
    if (state.variables.get(DIGESTS).isEmpty()) {
      ErasureSearch sought = erasureSearch();
      boolean audit = state.isAt(Phase.AUDIT);
      Set<String> digests = Collections.emptySet();
      if (sought.isNeeded() && (audit || !options().dryRun())) {
        digests = copiedDigests().keySet();
        // After an erasure's own delete, no erased key is in a row that queries can see.
        search(sought, new FileSearch(state.session.getConf(), digests, audit), audit);
      }
      state.variables.put(DIGESTS, Integer.toString(digests.size()));
    }
    return "Tables and partitions whose files hold erased keys: " + places().size();
  }

  private void search(ErasureSearch sought, FileSearch files, boolean audit) {
    List<Column> key = sought.digested();
    files.byKey(state.target(), key).forEach(place -> note(PLACES, place.toString()));
    for (TableName side : sought.sideTables()) {
      files.byDigest(side).forEach(place -> note(PLACES, place.toString()));
    }
    for (CompactionUnit place :
        sought
            .rejected()
            .map(table -> files.withoutKey(table, key))
            .orElse(Collections.emptyList())) {
      note(audit ? DOUBTS : PLACES, place + (audit ? " (rows without a readable key)" : ""));
    }
    if (audit) {
      for (TableName table : tables()) {
        StrayFolders.of(table, state.session.getConf())
            .forEach(folder -> note(DOUBTS, folder + " (not checked)"));
      }
    }
  }

  private void note(String group, String place) {
    state.variables.put(group + Digest.of(place), place);
  }

  /** For a receipt, each has the time of its erasure, if it has had one. */
  private Map<String, String> copiedDigests() {
    Map<String, String> times = new HashMap<>();
    for (String entry : state.contents().texts(state.workTables().digests())) {
      String[] parts = entry.split(" ", 2);
      times.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    return times;
  }

  private PhasePlan status() {
    search();
    List<String> places = Sql.each(places(), CompactionUnit::toString);
    places.addAll(new TreeSet<>(state.variables.getAll(DOUBTS).values()));
    return SearchPlan.report(
        isReceipt()
            ? erasureSearch()
                .receipt(new ArrayList<>(copiedDigests().values()), places, state.start())
            : ErasureSearch.status(Long.parseLong(state.variables.get(DIGESTS)), places));
  }

  private boolean isReceipt() {
    return Stream.of(Option.SOURCE, Option.WHERE)
        .anyMatch(option -> option.valueIn(state.options()) != null);
  }

  private PhasePlan prepare() {
    Erasure erasure = new Erasure(options(), state.catalog);
    if (!erasure.isDryRun()) {
      state.announce(Job.Kind.ERASE);
    }
    erasure.requireFitting(state.openJob().record().meaning());
    RewriteHazards.requireNone(state.session, state.target());
    return new ErasePlan(erasure, state.server, state.workTables()).prepare();
  }

  private void requireRights() {
    if (!options().dryRun()) {
      tables().forEach(state.catalog::requireCompact);
    }
  }

  private int compact() {
    requireRights();
    search();
    List<CompactionUnit> places = places();
    places.forEach(CompactionUnit::requestMajorCompaction);
    return places.size();
  }

  /** Anyone can set the variables, so only places in the target and its side tables count. */
  private List<CompactionUnit> places() {
    List<TableName> tables = tables();
    return state.variables.getAll(PLACES).values().stream()
        .sorted()
        .flatMap(text -> tables.stream().map(table -> CompactionUnit.in(table, text)))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private List<TableName> tables() {
    return new ErasureSearch(state.target(), state.catalog).tables();
  }

  private GivenOptions options() {
    return state.given(
        target -> Erasure.defaultsAmong(target.properties(), state.job().record().meaning()),
        Option.WHERE);
  }

  private ErasePlan plan() {
    return new ErasePlan(new Erasure(options(), state.catalog), state.server, state.workTables());
  }

  private ErasureSearch erasureSearch() {
    ErasureSearch sought = new ErasureSearch(state.target(), state.catalog);
    // Any phase can be reached by setting variables, so each use of the files asks anew.
    tables().forEach(state.catalog::requireSelect);
    return sought;
  }
}
