package org.hivemerge.udf.script;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.session.SessionCatalog;
import org.jspecify.annotations.Nullable;

/** Finds a table's merge.open_end as a merge would: in the session, or else in its properties. */
public final class OpenEnd {
  private OpenEnd() {}

  /** Returns it as text of the end column's type, or null if only NULL is open. */
  public static @Nullable String of(SessionState session, String table, ColumnType endType) {
    Map<String, String> variables = new HashMap<>(session.getHiveVariables());
    variables
        .keySet()
        .removeIf(
            name ->
                Option.find(name) != Option.OPEN_END && Option.find(name) != Option.TIME_FORMAT);
    variables.put(Option.TARGET.toString(), table);
    // Options cannot be read without a key.
    variables.put(Option.KEY.toString(), "unused");
    SessionCatalog catalog = new SessionCatalog(session);
    GivenOptions given =
        new GivenOptions(
            variables,
            catalog.currentDatabase(),
            name -> {
              TableSchema found = catalog.find(name);
              return found == null ? Collections.emptyMap() : found.properties();
            });
    AsOf openEnd = (AsOf) given.value(Option.OPEN_END);
    if (openEnd == null) {
      return null;
    }
    TimeFormat format = (TimeFormat) given.value(Option.TIME_FORMAT);
    if (format != null) {
      return String.valueOf(new Boundaries(endType, format, null, openEnd).writeEnd(null));
    }
    if (!endType.suitsBoundary()) {
      throw Option.OPEN_END.refuse(
          "is set, but the end column is "
              + endType
              + ", and not a DATE, a TIMESTAMP or an integer.");
    }
    return openEnd.textFor(new Column("the end column", endType));
  }
}
