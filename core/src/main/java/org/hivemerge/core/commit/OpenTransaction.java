package org.hivemerge.core.commit;

import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;

/** The open transaction in which an engine is about to write. */
public interface OpenTransaction {
  long id();

  /** A text that changes whenever the transaction takes a newer snapshot. */
  String snapshot();

  /** By which an operator finds the statement in the engine's logs. */
  String queryId();

  /** The writes to a table that the snapshot shows, without the transaction's own. */
  CommittedIds visibleWrites(TableName table);

  /**
   * Keeps other merges from the table until the transaction ends, or refuses at once if one is
   * writing it.
   *
   * @return false if the engine's own lock does that, and so no lease was taken
   */
  boolean takeLease(Write write);
}
