package org.hivemerge.core.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** Refuses the partitions that Hive would fail to add, which it does without naming them. */
final class PartitionNames {
  /** For a folder's name, in HDFS and in local file systems. */
  private static final int MOST_BYTES = 255;

  private final Target target;
  private final List<Column> columns;
  private final boolean showValues;

  PartitionNames(Target target, boolean showValues) {
    this.target = target;
    this.showValues = showValues;
    columns = new Partitions(target).all();
  }

  /** Takes names from {@link Partitions#fullName}. */
  void requireAddable(Set<String> written, Catalog catalog) {
    if (written.isEmpty()) {
      return;
    }
    written.forEach(this::requireShort);
    // Hive pads a CHAR itself.
    if (!last().type().toString().startsWith("CHAR")) {
      requireDistinct(written, catalog.partitions(target.table().name()));
    }
  }

  private void requireShort(String name) {
    String[] values = name.split(Partitions.SEPARATOR, columns.size());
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
  private void requireDistinct(Set<String> written, List<List<String>> stored) {
    Set<String> added = new TreeSet<>(written);
    Map<@Nullable Object, String> known = new HashMap<>();
    for (List<String> values : stored) {
      String name =
          String.join(
              Partitions.SEPARATOR,
              Sql.each(values, value -> value.equals(target.nullPartition()) ? "" : value));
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
    return name.substring(name.lastIndexOf(Partitions.SEPARATOR) + 1);
  }

  private String show(String value) {
    return showValues ? Messages.quote(value) : "a value";
  }

  private Refusal refusal(Column column, String what) {
    return new Refusal(
        ErrorCode.MERGE_LOSSY_CAST,
        String.format(
            "%s's partition column %s cannot hold %s in a view.", target.table(), column, what));
  }
}
