package org.hivemerge.hive.session;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/**
 * Partitions such as p=7.50, which Hive spells p=7.5. Hive puts a delete into the partition of its
 * own spelling, where it finds no row.
 */
final class OtherSpellings {
  private OtherSpellings() {}

  static void requireNone(SessionState session, TableName name, Table table)
      throws HiveException, IOException {
    for (String misspelled : namesIn(new SessionCatalog(session), name, table)) {
      for (Partition partition :
          Hive.get().getPartitionsByNames(table, Collections.singletonList(misspelled))) {
        for (FileStatus entry :
            CurrentFiles.entriesOf(partition.getDataLocation(), session.getConf())) {
          if (CurrentFiles.firstIn(entry, session.getConf()).isPresent()) {
            throw Refusal.of(
                ErrorCode.MERGE_BAD_TARGET,
                name
                    + " has the partition "
                    + Messages.quote(misspelled)
                    + ", which Hive spells otherwise, so Hive cannot update or delete its rows."
                    + " In Spark, rewrite that partition with INSERT OVERWRITE, or run the merge there.");
          }
        }
      }
    }
  }

  private static List<String> namesIn(SessionCatalog catalog, TableName name, Table table) {
    Map<Integer, Converter> parsers = new HashMap<>();
    for (int i = 0; i < table.getPartCols().size(); i++) {
      String type = table.getPartCols().get(i).getType();
      if (!type.matches("(?i)string|varchar.*|binary")) {
        parsers.put(i, parserOf(type));
      }
    }
    if (parsers.isEmpty()) {
      return Collections.emptyList();
    }
    String ofNull = catalog.nullPartition();
    return catalog.partitions(name).stream()
        .filter(
            values ->
                parsers.entrySet().stream()
                    .anyMatch(
                        parser -> {
                          String text = values.get(parser.getKey());
                          return !text.equals(ofNull)
                              && !text.equals(String.valueOf(parser.getValue().convert(text)));
                        }))
        .map(values -> FileUtils.makePartName(table.getPartColNames(), values))
        .collect(Collectors.toList());
  }

  private static Converter parserOf(String type) {
    return ObjectInspectorConverters.getConverter(
        PrimitiveObjectInspectorFactory.javaStringObjectInspector,
        TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
            TypeInfoUtils.getTypeInfoFromTypeString(type)));
  }
}
