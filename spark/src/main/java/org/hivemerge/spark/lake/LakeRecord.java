package org.hivemerge.spark.lake;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.record.RecordStore;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.Form;
import org.hivemerge.ledger.files.NumberedFile;
import org.hivemerge.spark.lake.table.LakeTable;

/** A target's record. Neither format's removal of stray files enters a folder with such a name. */
final class LakeRecord implements RecordStore {
  private final LakeStore store;
  private final TableName name;
  private final NumberedFile file;

  LakeRecord(LakeStore store, TableName name) {
    this.store = store;
    this.name = name;
    file = new NumberedFile(folderOf(store.catalog.get(name)), store.hadoopConf());
  }

  /** After a rename or a drop, two of Iceberg's tables can have one location. */
  static Path folderOf(LakeTable table) {
    return new Path(table.location(), FOLDER + "_" + Form.encode(table.id()));
  }

  @Override
  public String read() {
    return file.read();
  }

  @Override
  public void update(UnaryOperator<String> change) {
    file.update(change);
  }

  @Override
  public boolean lacksFiles() {
    return now().files().isEmpty();
  }

  @Override
  public boolean mayHaveGainedRowsAfter(long version) {
    return true;
  }

  @Override
  public List<String> partitions() {
    return Collections.emptyList();
  }

  @Override
  public Clutter clutter(CommittedIds writes) {
    TableState table = now();
    return Rewrites.clutterOf(table.files()).plus(new Clutter(0, 0, table.table.earliestVersion()));
  }

  @Override
  public boolean countsAlterAsWrite() {
    return true;
  }

  @Override
  public void setProperties(Map<String, String> properties) {
    store.catalog.setProperties(name, properties);
  }

  @Override
  public String user() {
    return store.user();
  }

  @Override
  public String toString() {
    return file.toString();
  }

  private TableState now() {
    return new TableState(name, store.catalog.get(name));
  }
}
