package org.hivemerge.ledger;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.metadata.InputEstimator;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.stats.Partish;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputFormat;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.ledger.table.MarksOutputFormat;
import org.hivemerge.ledger.table.StepsInputFormat;
import org.hivemerge.ledger.table.StepsSerDe;
import org.hivemerge.ledger.table.TableJob;

/**
 * Shows the ledger at a table's location as one row for each step. Tables store this class's name.
 */
@SuppressWarnings("rawtypes") // Hive's signatures.
@Api
public final class LedgerStorageHandler extends DefaultStorageHandler
    implements HiveMetaHook, InputEstimator {
  /** A guess at the size of any ledger. Hive would otherwise list all its files for each query. */
  private static final int ROWS = 100_000;

  private static final long BYTES = ROWS * 500L;

  @Override
  public Class<? extends InputFormat> getInputFormatClass() {
    return StepsInputFormat.class;
  }

  @Override
  public Class<? extends OutputFormat> getOutputFormatClass() {
    return MarksOutputFormat.class;
  }

  @Override
  public Class<? extends AbstractSerDe> getSerDeClass() {
    return StepsSerDe.class;
  }

  @Override
  public HiveMetaHook getMetaHook() {
    return this;
  }

  @Override
  public void configureInputJobProperties(TableDesc table, Map<String, String> job) {
    TableJob.describe(table, job);
  }

  @Override
  public void configureOutputJobProperties(TableDesc table, Map<String, String> job) {
    TableJob.describe(table, job);
  }

  /** Hive asks this to choose between a plain fetch and a job. */
  @Override
  public Estimation estimate(JobConf job, TableScanOperator scan, long remaining) {
    return new Estimation(ROWS, BYTES);
  }

  /** Hive 4 has this method and the next, and Hive 3 has neither. */
  public boolean canProvideBasicStatistics() {
    return true;
  }

  public Map<String, String> getBasicStatistics(Partish table) {
    Map<String, String> statistics = new HashMap<>();
    statistics.put(StatsSetupConst.ROW_COUNT, Integer.toString(ROWS));
    statistics.put(StatsSetupConst.TOTAL_SIZE, Long.toString(BYTES));
    statistics.put(StatsSetupConst.RAW_DATA_SIZE, Long.toString(BYTES));
    return statistics;
  }

  @Override
  public void preCreateTable(Table table) throws MetaException {
    requireExternal(table);
  }

  @Override
  public void preDropTable(Table table) throws MetaException {
    requireExternal(table);
  }

  @Override
  public void rollbackCreateTable(Table table) {}

  @Override
  public void commitCreateTable(Table table) {}

  @Override
  public void rollbackDropTable(Table table) {}

  @Override
  public void commitDropTable(Table table, boolean deleteData) {}

  private static void requireExternal(Table table) throws MetaException {
    Map<String, String> properties = table.getParameters();
    if (!Boolean.parseBoolean(properties.get("EXTERNAL"))
        || Boolean.parseBoolean(properties.get("external.table.purge"))) {
      throw new MetaException(
          ErrorCode.MERGE_BAD_LEDGER.message(
              table.getTableName()
                  + " must be an EXTERNAL table without external.table.purge, or dropping it would delete the ledger."));
    }
  }
}
