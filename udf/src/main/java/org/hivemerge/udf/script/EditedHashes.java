package org.hivemerge.udf.script;

import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.hash.HashFilter;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.WorkTables;
import org.jspecify.annotations.Nullable;

/** The hashes of the rows that a session's merge is about to change. */
public final class EditedHashes {
  private EditedHashes() {}

  /** Null unless that table holds the edits of the write that is due. */
  public static @Nullable HashFilter of(SessionState session, String table) {
    ScriptState state = new ScriptState(session);
    if (!state.isAt(Phase.APPLY) || !state.workTables().edits().table().equals(table)) {
      return null;
    }
    TableName edits = state.workTables().edits();
    HashFilter filter = new HashFilter(Math.toIntExact(state.contents().rows(edits)));
    state.contents().numbers(edits, WorkTables.PLACE_OF_HASH, filter::add);
    return filter;
  }
}
