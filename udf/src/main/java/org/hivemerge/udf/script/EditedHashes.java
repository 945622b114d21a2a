package org.hivemerge.udf.script;

import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.common.util.BloomFilter;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.scripts.PhaseChain;
import org.hivemerge.hive.sql.WorkTables;
import org.jspecify.annotations.Nullable;

/** The hashes of the rows that a session's merge is about to change. */
public final class EditedHashes {
  // Together they let 1% of the other hashes pass.
  private static final int BITS_PER_HASH = 10;
  private static final int PROBES = 7;

  private EditedHashes() {}

  /** Null unless that table holds the edits of the write that is due. */
  public static @Nullable BloomFilter of(SessionState session, String table) {
    ScriptState state = new ScriptState(session);
    if (!PhaseChain.phaseIn(state.notes).equals("apply")
        || !state.workTables().edits().table().equals(table)) {
      return null;
    }
    TableName edits = state.workTables().edits();
    int words = Math.toIntExact(state.contents().rows(edits) * BITS_PER_HASH / Long.SIZE + 1);
    // Hive 4.1 has kept no other constructor.
    BloomFilter filter = new BloomFilter(new long[words], PROBES);
    state.contents().numbers(edits, WorkTables.PLACE_OF_HASH, filter::addLong);
    return filter;
  }
}
