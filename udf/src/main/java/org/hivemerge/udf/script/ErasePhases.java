package org.hivemerge.udf.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.ErasureSearch;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.hivesql.erasure.ErasePlan;
import org.hivemerge.hivesql.erasure.SearchPlan;
import org.hivemerge.hivesql.script.Phase;
import org.hivemerge.hivesql.script.PhasePlan;
import org.hivemerge.udf.erasure.FileSearch;
import org.hivemerge.udf.erasure.Place;
import org.hivemerge.udf.hazards.RewriteHazards;

/** The work of the phases of erase.hql and erase-status.hql. */
final class ErasePhases {
  private static final String DIGESTS = "search.digests";
  private static final String PLACES = "search.place.";

  private final ScriptState state;

  ErasePhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {

    switch (phase) {
      case LIST:
        return prepare();
      case COUNT:
        return plan().count();
      case READMIT:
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
        return options().dryRun()
            ? PhasePlan.idle("Dry run: no files are read")
            : SearchPlan.prepare(erasureSearch(), state.workTables());
      case COMPACT:
        return ErasePlan.report(state.findings(), options().dryRun() ? 0 : compact());
      case AUDIT:
        return SearchPlan.prepare(erasureSearch(), state.workTables());
      case STATUS:
        search();
        List<String> places = places().stream().map(Place::toString).collect(Collectors.toList());
        return SearchPlan.report(Long.parseLong(state.variables.get(DIGESTS)), places);
      default:
        throw new AssertionError(phase);
    }
  }

  /** Finds the places whose files hold an erased key, unless that is done. */
  String search() {
    if (state.variables.get(DIGESTS).isEmpty()) {
      ErasureSearch sought = erasureSearch();
      boolean audit = state.isAt(Phase.AUDIT);
      Set<String> digests =
          sought.isNeeded() && (audit || !options().dryRun())
              ? state.contents().texts(state.workTables().digests())
              : Collections.emptySet();
      if (!digests.isEmpty()) {
        // After an erasure's own delete, no erased key is in a row that queries can see.
        FileSearch search = new FileSearch(state.session.getConf(), digests, audit);
        List<Place> found = new ArrayList<>(search.byKey(target(), sought.digested()));
        sought.sideTables().forEach(table -> found.addAll(search.byDigest(table)));
        found.forEach(
            place -> state.variables.put(PLACES + Digest.of(place.toString()), place.toString()));
      }
      state.variables.put(DIGESTS, Integer.toString(digests.size()));
    }
    return "Tables and partitions whose files hold erased keys: " + places().size();
  }

  private PhasePlan prepare() {
    PhasePlan prepare = plan().prepare();
    RewriteHazards.requireNone(state.session, target());
    return prepare;
  }

  private void requireRights() {
    if (!options().dryRun()) {
      tables().forEach(state.catalog::requireCompact);
    }
  }

  private int compact() {
    requireRights();
    search();
    List<Place> places = places();
    places.forEach(Place::requestMajorCompaction);
    return places.size();
  }

  /** Anyone can set the variables, so only places in the target and its side tables count. */
  private List<Place> places() {
    List<TableName> tables = tables();
    return state.variables.getAll(PLACES).values().stream()
        .sorted()
        .flatMap(text -> tables.stream().map(table -> Place.in(table, text)))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private List<TableName> tables() {
    List<TableName> tables =
        new ArrayList<>(Arrays.asList(target(), EventMemory.nameFor(target())));
    if (RejectedRows.of(state.catalog, target()).exists()) {
      tables.add(RejectedRows.nameFor(target()));
    }
    return tables;
  }

  private TableName target() {
    return GivenOptions.targetOf(state.options(), state.catalog.currentDatabase());
  }

  private GivenOptions options() {
    return state.given(target -> Erasure.defaultsAmong(target.properties()), Option.WHERE);
  }

  private ErasePlan plan() {
    return new ErasePlan(new Erasure(options(), state.catalog), state.server, state.workTables());
  }

  private ErasureSearch erasureSearch() {
    ErasureSearch sought = new ErasureSearch(target(), state.catalog);
    // Any phase can be reached by setting variables, so each use of the files asks anew.
    tables().forEach(state.catalog::requireSelect);
    return sought;
  }
}
