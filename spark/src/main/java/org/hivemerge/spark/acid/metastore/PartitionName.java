package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/** Joins and splits names such as {@code day=2026-01-01/city=Oslo}. */
public final class PartitionName {
  public static final String WHOLE_TABLE = "";

  /** The value that stands for NULL. */
  public static final String DEFAULT = "__HIVE_DEFAULT_PARTITION__";

  private PartitionName() {}

  public static String of(List<HiveColumn> columns, List<String> values) {
    StringJoiner name = new StringJoiner("/");
    for (int i = 0; i < values.size(); i++) {
      name.add(
          ExternalCatalogUtils.escapePathName(columns.get(i).name())
              + "="
              + ExternalCatalogUtils.escapePathName(values.get(i)));
    }
    return name.toString();
  }

  public static List<String> values(String name) {
    List<String> values = new ArrayList<>();
    if (!name.equals(WHOLE_TABLE)) {
      for (String part : name.split("/", -1)) {
        values.add(ExternalCatalogUtils.unescapePathName(part.substring(part.indexOf('=') + 1)));
      }
    }
    return values;
  }
}
