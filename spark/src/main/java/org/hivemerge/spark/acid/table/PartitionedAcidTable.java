package org.hivemerge.spark.acid.table;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsAtomicPartitionManagement;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.acid.types.PartitionValues;
import org.hivemerge.spark.acid.write.Replacement;
import org.hivemerge.spark.acid.write.WriteTarget;

/** Adds the statements about partitions. Writes add the partitions that they need by themselves. */
final class PartitionedAcidTable extends AcidTable implements SupportsAtomicPartitionManagement {
  private final PartitionValues values;

  PartitionedAcidTable(WriteTarget target) {
    super(target, HiveTypes.schemaOf(target.table.columns()));
    values = new PartitionValues(table);
  }

  @Override
  public StructType partitionSchema() {
    return values.schema();
  }

  @Override
  public InternalRow[] listPartitionIdentifiers(String[] columns, InternalRow wanted) {
    return target.settings.metastore().partitions().names(table).stream()
        .map(values::parse)
        .filter(
            partition ->
                IntStream.range(0, columns.length)
                    .allMatch(i -> hasValue(partition, columns[i], wanted, i)))
        .toArray(InternalRow[]::new);
  }

  @Override
  public Map<String, String> loadPartitionMetadata(InternalRow partition) {
    return Collections.emptyMap();
  }

  @Override
  public boolean truncatePartition(InternalRow partition) {
    return truncatePartitions(new InternalRow[] {partition});
  }

  @Override
  public boolean truncatePartitions(InternalRow[] partitions) {
    Replacement.truncate(target, isAmong(partitions));
    return true;
  }

  @Override
  public void createPartitions(InternalRow[] partitions, Map<String, String>[] properties) {
    if (!Arrays.stream(properties).allMatch(Map::isEmpty)) {
      throw leftToHive();
    }
    new Alterations(target.settings, table)
        .addPartitions(Arrays.stream(partitions).map(values::nameOf).collect(Collectors.toSet()));
  }

  @Override
  public boolean dropPartitions(InternalRow[] partitions) {
    return drop(partitions, false);
  }

  @Override
  public boolean purgePartition(InternalRow partition) {
    return purgePartitions(new InternalRow[] {partition});
  }

  @Override
  public boolean purgePartitions(InternalRow[] partitions) {
    return drop(partitions, true);
  }

  @Override
  public void replacePartitionMetadata(InternalRow partition, Map<String, String> properties) {
    throw leftToHive();
  }

  private boolean drop(InternalRow[] partitions, boolean purges) {
    new Alterations(target.settings, table).dropPartitions(isAmong(partitions), purges);
    return true;
  }

  /** By their values, because a partition may have several spellings. */
  private Predicate<String> isAmong(InternalRow[] partitions) {
    Set<InternalRow> chosen = new HashSet<>(Arrays.asList(partitions));
    return name -> chosen.contains(values.parse(name));
  }

  private boolean hasValue(InternalRow partition, String column, InternalRow wanted, int ordinal) {
    int position = values.schema().fieldIndex(column);
    DataType type = values.schema().fields()[position].dataType();
    return Objects.equals(partition.get(position, type), wanted.get(ordinal, type));
  }

  private Refusal leftToHive() {
    return Definitions.leftToHive("choose the folder of a partition of " + table);
  }
}
