package org.hivemerge.core.record;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.hivemerge.core.ledger.CommittedIds;

/** Where one target keeps its {@link TableRecord}. Its text names the record's folder. */
public interface RecordStore {
  /** The hidden folder within the target's own. */
  String FOLDER = "_hive_merge";

  /** Returns the empty text if there is no record. */
  String read();

  /** Replaces the text in one step. The change runs again if another job came between. */
  void update(UnaryOperator<String> change);

  /** Tells whether the target has no file of rows. */
  boolean lacksFiles();

  /** False if the later writes to a table without partitions have surely added no row. */
  boolean mayHaveGainedRowsAfter(long version);

  List<String> partitions();

  Clutter clutter(CommittedIds writes);

  /** The first one of each kind. */
  default List<Obstacle> obstacles() {
    return Collections.emptyList();
  }

  /** False where a partition can be dropped or renamed without a write id, as on Hive 3. */
  boolean countsAlterAsWrite();

  void setProperties(Map<String, String> properties);

  /** Whom the engine knows its user to be. */
  String user();
}
