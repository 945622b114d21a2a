package org.hivemerge.core.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** Refuses the partitions that Hive would fail to add, which it does without naming them. */
public final class PartitionNames {
  /** Stands between the values of a partition in its name. */
  public static final String SEPARATOR = "\001";

  /** For a folder's name, in HDFS and in local file systems. */
  private static final int MOST_BYTES = 255;

  private final Target target;
  private final List<Column> columns;
  private final boolean showValues;

  PartitionNames(Target target, boolean showValues) {
    this.target = target;
    this.showValues = showValues;
    columns = target.table().partitionColumns();
  }

  /** Takes names that have a value for each partition column, and the empty text for NULL. */
  void requireAddable(Set<String> written, Catalog catalog) {
    if (written.isEmpty()) {
      return;
    }
    written.forEach(this::requireShort);
    // Hive pads a CHAR itself.
    if (!last().type().isPadded()) {
      requireDistinct(written, catalog);
    }
  }

  private void requireShort(String name) {
    String[] values = name.split(SEPARATOR, columns.size());
    for (int i = 0; i < values.length; i++) {
      if ((columns.get(i) + "=" + values[i]).getBytes(UTF_8).length > MOST_BYTES) {
        throw refusal(
            columns.get(i),
            show(values[i])
                + ", because a folder's name has at most "
                + MOST_BYTES
                + " bytes. Shorten it");
      }
    }
  }

  /** Derby, MySQL and SQL Server ignore the spaces at the end of a partition's name. */
  private void requireDistinct(Set<String> written, Catalog catalog) {
    String nullPartition = catalog.nullPartition();
    Set<String> added = new TreeSet<>(written);
    Map<@Nullable Object, String> known = new HashMap<>();
    for (List<String> values : catalog.partitions(target.table().name())) {
      String name =
          values.stream()
              .map(value -> value.equals(nullPartition) ? "" : value)
              .collect(Collectors.joining(SEPARATOR));
      added.remove(name);
      known.put(PlainValues.unpadded(name), name);
    }
    for (String name : added) {
      String twin = known.put(PlainValues.unpadded(name), name);
      if (twin != null && !lastValue(twin).isEmpty()) {
        throw refusal(
            last(),
            show(lastValue(name))
                + " beside "
                + (showValues ? show(lastValue(twin)) : "another")
                + ", because they differ only in spaces at their end, which a metastore can take for one partition. Trim them");
      }
    }
  }

  private Column last() {
    return columns.get(columns.size() - 1);
  }

  private static String lastValue(String name) {
    return name.substring(name.lastIndexOf(SEPARATOR) + 1);
  }

  private String show(String value) {
    return showValues ? Messages.quote(value) : "a value";
  }

  private Refusal refusal(Column column, String what) {
    return Refusal.of(
        ErrorCode.MERGE_LOSSY_CAST,
        String.format(
            "%s's partition column %s cannot hold %s in a view.", target.table(), column, what));
  }
}
