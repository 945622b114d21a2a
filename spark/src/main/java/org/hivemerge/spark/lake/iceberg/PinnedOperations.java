package org.hivemerge.spark.lake.iceberg;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.LakeErrors;

/**
 * Holds a table at one snapshot and schema. Iceberg refreshes before each attempt to commit, and
 * its catalog takes the commit only if the table is still as refreshed. So no commit follows
 * another's unseen. Iceberg's own checks would let an empty commit pass.
 */
final class PinnedOperations implements TableOperations {
  private final TableOperations catalog;
  private final TableName name;
  private TableMetadata pinned;

  PinnedOperations(TableOperations catalog, TableMetadata pinned, TableName name) {
    this.catalog = catalog;
    this.pinned = pinned;
    this.name = name;
  }

  @Override
  public TableMetadata current() {
    return pinned;
  }

  @Override
  public TableMetadata refresh() {
    TableMetadata now = catalog.refresh();
    if (now == null || !stateOf(now).equals(stateOf(pinned))) {
      throw LakeErrors.changed(name);
    }
    pinned = now;
    return now;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    catalog.commit(base, next);
    pinned = next;
  }

  @Override
  public FileIO io() {
    return catalog.io();
  }

  @Override
  public EncryptionManager encryption() {
    return catalog.encryption();
  }

  @Override
  public String metadataFileLocation(String file) {
    return catalog.metadataFileLocation(file);
  }

  @Override
  public LocationProvider locationProvider() {
    return catalog.locationProvider();
  }

  private static List<Object> stateOf(TableMetadata table) {
    return Arrays.asList(
        table.uuid(),
        table.formatVersion(),
        table.currentSchemaId(),
        Optional.ofNullable(table.ref(SnapshotRef.MAIN_BRANCH)).map(SnapshotRef::snapshotId));
  }
}
