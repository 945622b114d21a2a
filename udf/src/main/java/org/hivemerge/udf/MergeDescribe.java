package org.hivemerge.udf;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.Api;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.session.SessionCatalog;
import org.hivemerge.hive.sql.Sql;
import org.hivemerge.udf.values.Arguments;
import org.json.JSONObject;

/** The function merge_describe. */
@Description(
    name = "merge_describe",
    value =
        "_FUNC_(table) - The kind, columns, defaults and properties of a table, as JSON. It is null if there is no such table.",
    extended =
        "Used by the command.\n" + "Example:\n" + "  > SELECT _FUNC_('dw.missing');\n" + "  null")
@Api
public final class MergeDescribe extends CompileTimeFunction {
  @Override
  String answer(Arguments arguments, SessionState session) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 1, "one argument");
    TableName name = TableName.parse(arguments.constantText(0));
    SessionCatalog catalog = new SessionCatalog(session);
    TableSchema table = catalog.find(name);
    if (table == null) {
      return "null";
    }
    Map<String, Object> fields = new HashMap<>();
    fields.put("kind", table.kind().name());
    fields.put("columns", Sql.each(table.columns(), Column::name));
    fields.put("types", Sql.each(table.columns(), column -> column.type().toString()));
    fields.put("defaults", catalog.defaults(name));
    fields.put("properties", table.properties());
    return new JSONObject(fields).toString();
  }
}
