package org.hivemerge.udf.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;

/**
 * Takes merge.hql through all phases that have nothing to run, in one call. Each call is a query,
 * and a small batch would spend a fifth of its time on them.
 */
final class PhaseChain {
  private static final Set<Phase> LINKS = EnumSet.range(Phase.GATHER, Phase.APPLY);

  private final ScriptState state;
  private Phase phase;

  PhaseChain(ScriptState state, Phase first) {
    this.state = state;
    phase = first;
  }

  /** Lets the script's lines call each phase that no chain passes. */
  static void bindCalls(ScriptState state) {
    LINKS.forEach(link -> state.variables.put(lineOf(link), link.statement()));
  }

  /** The plan of the first phase that has statements, with the progress of all on the way. */
  PhasePlan follow() {
    MergePhases phases = new MergePhases(state);
    List<String> progress = new ArrayList<>();
    PhasePlan plan = phases.enter(phase);
    for (Phase next : LINKS) {
      if (next.compareTo(phase) > 0 && plan.statements().isEmpty()) {
        if (!plan.isIdle()) {
          progress.add(plan.progress().replaceFirst("\\.$", ""));
        }
        state.reach(phase.label());
        state.handOut(Collections.emptySet());
        state.variables.put(lineOf(next), state.idleStatement());
        phase = next;
        plan = phases.enter(phase);
      }
    }
    progress.add(plan.progress());
    return plan.saying(String.join(". ", progress));
  }

  /** The phase at which it has stopped. */
  Phase end() {
    return phase;
  }

  private static String lineOf(Phase link) {
    return "enter_" + link.label();
  }
}
