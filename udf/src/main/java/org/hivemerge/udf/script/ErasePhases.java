package org.hivemerge.udf.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.plan.ErasePlan;
import org.hivemerge.core.plan.EventMemory;
import org.hivemerge.core.plan.PhasePlan;
import org.hivemerge.core.plan.SearchPlan;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.udf.erasure.FileSearch;
import org.hivemerge.udf.erasure.Place;

/** The work of the phases of erase.hql and erase-status.hql. */
final class ErasePhases {
  private static final String DIGESTS = "search.digests";
  private static final String PLACES = "search.place.";

  private final ScriptState state;

  ErasePhases(ScriptState state) {
    this.state = state;
  }

  PhasePlan enter(Phase phase) {
    String claim = Phase.WRITE.call();
    switch (phase) {
      case LIST:
        return plan().prepare();
      case COUNT:
        return plan().count();
      case READMIT:
        return plan().readmit(state.findings(), claim, Phase.REPORT.call());
      case SUPPRESS:
        requireRights();
        return plan().suppress(state.findings(), state.start(), claim);
      case FORGET:
        return plan().forget(state.findings(), claim);
      case DELETE:
        return plan().delete(state.findings(), claim);
      case SEARCH:
        return options().dryRun()
            ? PhasePlan.idle("Dry run: no files are read")
            : searchPlan().prepare();
      case COMPACT:
        return ErasePlan.report(
            state.findings(), options().dryRun() ? 0 : compact(), Phase.REPORT.call());
      case AUDIT:
        return searchPlan().prepare();
      case STATUS:
        search();
        List<String> places = places().stream().map(Place::toString).collect(Collectors.toList());
        return SearchPlan.report(
            Long.parseLong(state.variables.get(DIGESTS)), places, Phase.REPORT.call());
      default:
        throw new AssertionError(phase);
    }
  }

  /** Finds the places whose files hold an erased key, unless that is done. */
  String search() {
    if (state.variables.get(DIGESTS).isEmpty()) {
      SearchPlan plan = searchPlan();
      boolean audit = state.isAt(Phase.AUDIT);
      Set<String> digests =
          plan.isNeeded() && (audit || !options().dryRun())
              ? state.contents().texts(state.workTables().digests())
              : Collections.emptySet();
      if (!digests.isEmpty()) {
        // After an erasure's own delete, no erased key is in a row that queries can see.
        FileSearch search = new FileSearch(state.session.getConf(), digests, audit);
        List<Place> found = new ArrayList<>(search.byKey(target(), plan.digested()));
        TableName memory = plan.memory();
        if (memory != null) {
          found.addAll(search.byDigest(memory));
        }
        found.forEach(
            place -> state.variables.put(PLACES + Digest.of(place.toString()), place.toString()));
      }
      state.variables.put(DIGESTS, Integer.toString(digests.size()));
    }
    return "Tables and partitions whose files hold erased keys: " + places().size();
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

  /** Anyone can set the variables, so only places in the two tables count. */
  private List<Place> places() {
    return state.variables.getAll(PLACES).values().stream()
        .sorted()
        .flatMap(text -> tables().stream().map(table -> Place.in(table, text)))
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private List<TableName> tables() {
    return Arrays.asList(target(), EventMemory.nameFor(target()));
  }

  private TableName target() {
    return GivenOptions.targetOf(state.options(), state.catalog.currentDatabase());
  }

  /** Only the key has a default. The merges' source must never pass for a list of keys to erase. */
  private GivenOptions options() {
    return state.given(
        target ->
            Collections.singletonMap(
                Option.KEY.toString(),
                Objects.toString(Option.KEY.valueIn(target.properties()), "")));
  }

  private ErasePlan plan() {
    return new ErasePlan(options(), state.catalog, state.workTables());
  }

  private SearchPlan searchPlan() {
    SearchPlan plan = new SearchPlan(target(), state.catalog, state.workTables());
    // Any phase can be reached by setting variables, so each use of the files asks anew.
    tables().forEach(state.catalog::requireSelect);
    return plan;
  }
}
