package org.hivemerge.ledger;

import java.util.Map;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.OutputFormat;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.ledger.table.MarksOutputFormat;
import org.hivemerge.ledger.table.StepsInputFormat;
import org.hivemerge.ledger.table.StepsSerDe;
import org.hivemerge.ledger.table.TableJob;

/**
 * Shows the ledger at a table's location as one row for each step. Tables store this class's name.
 */
@SuppressWarnings("rawtypes") // Hive's signatures.
public final class LedgerStorageHandler extends DefaultStorageHandler implements HiveMetaHook {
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
