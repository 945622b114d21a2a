package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.values.TimeText;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;

/** A ledger as the temporary table merge_steps, which hides any lasting one of that name. */
final class LedgerTable {
  private LedgerTable() {}

  static void create(Server server, String folder) throws IOException, SQLException {
    server.run(definition(folder));
  }

  /** Reads the last record of each of a ledger's merges and refusals. */
  static List<StepRecord> merges(Server server, String folder) throws IOException, SQLException {
    server.run(definition(folder).replaceFirst("\\(", "(kind STRING, "));
    Rows steps = server.query("SELECT * FROM merge_steps WHERE kind = " + Sql.word(StepKind.MERGE));
    server.run("DROP TABLE merge_steps");
    return steps.rows.stream().map(LedgerTable::recordOf).collect(Collectors.toList());
  }

  private static String definition(String folder) throws IOException {
    return HqlScript.statements(Home.script("ledger.hql"))
        .get(0)
        .replace("CREATE EXTERNAL TABLE IF NOT EXISTS", "CREATE TEMPORARY EXTERNAL TABLE")
        .replace("'${hivevar:merge.ledger}'", Sql.text(folder.trim()));
  }

  /** Takes a row whose columns are named as a record's fields. It leaves out any others. */
  static StepRecord recordOf(Map<String, @Nullable Object> row) {
    StepRecord record = StepRecord.EMPTY;
    for (StepField field : StepField.values()) {
      Object value = row.get(field.toString());
      if (value != null && field.type() == StepField.Type.TIME) {
        value =
            Objects.requireNonNull(TimeText.parse(value.toString()))
                .toInstant(ZoneOffset.UTC)
                .toEpochMilli();
      }
      record = record.with(field, value);
    }
    return record;
  }
}
