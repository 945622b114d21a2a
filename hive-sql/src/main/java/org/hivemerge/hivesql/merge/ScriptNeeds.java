package org.hivemerge.hivesql.merge;

import org.hivemerge.core.jobs.Merge;

/** What a merge needs of merge.hql and install.hql, whose earlier releases users may still run. */
public final class ScriptNeeds {
  private final Merge merge;

  public ScriptNeeds(Merge merge) {
    this.merge = merge;
  }

  /** Tells whether only a merge.hql with the phase remember can carry the merge out. */
  public boolean remembering() {
    return merge.mode().hasSequence() || merge.target().gainsColumns();
  }

  /** The same for the phases reserve and reject. */
  public boolean laterSideTables() {
    return merge.ids().isPresent() || merge.rejected().isPresent();
  }

  /** The same for any line that came with the phase gather. */
  public boolean laterLines() {
    return laterSideTables()
        || merge.options().isStack()
        || (merge.mode().hasSequence() && merge.carried().isWhole());
  }

  /** The same for the functions that came with merge_pack. */
  boolean laterFunctions() {
    return merge.carried().exist()
        || merge.rejected().isPresent()
        || merge.options().feed().cleaning().changesText()
        || merge.target().convertsBoundaries();
  }
}
