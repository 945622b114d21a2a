package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.JobEntry;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.Sql;

/** Reads a target's merges from its record, in the form in which a ledger has them. */
final class RecordedMerges {
  private RecordedMerges() {}

  static Rows history(Server server, TableName target) throws IOException, SQLException {
    Map<String, String> variables =
        Collections.singletonMap(Option.TARGET.toString(), Sql.name(target));
    return server.runScript("history.hql", variables, progress -> {}).get(0);
  }

  static List<StepRecord> in(Rows history, TableName target) {
    return history.rows.stream()
        .filter(job -> JobEntry.Kind.MERGE.label().equals(job.get(JobEntry.Field.JOB.label())))
        .map(
            job ->
                LedgerTable.recordOf(job)
                    .with(
                        StepField.STATE,
                        stateOf(String.valueOf(job.get(JobEntry.Field.STATE.label()))))
                    .with(StepField.KIND, StepKind.MERGE)
                    .with(StepField.TARGET, target))
        .collect(Collectors.toList());
  }

  private static StepState stateOf(String label) {
    switch (JobEntry.State.valueOf(label.toUpperCase(Locale.ROOT))) {
      case STARTED:
        return StepState.COMMITTING;
      case STOPPED:
        return StepState.FAILED;
      case REFUSED:
        return StepState.REFUSED;
      case SETTLED:
        return StepState.SETTLED;
      default:
        return StepState.DONE;
    }
  }
}
