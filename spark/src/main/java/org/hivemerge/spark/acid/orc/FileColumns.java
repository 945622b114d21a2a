package org.hivemerge.spark.acid.orc;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.acid.ColumnPairing;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;

/** Pairs a file's columns with its table's as Hive does: Hive 4 by position, and Hive 3 by name. */
public final class FileColumns {
  private FileColumns() {}

  /** The setting is unset only for Hive 3. */
  public static boolean pairByPosition(
      String uri, TypeDescription file, TypeDescription table, Configuration conf) {
    if (conf.get(ColumnPairing.BY_POSITION) != null) {
      return conf.getBoolean(ColumnPairing.BY_POSITION, true);
    }
    boolean holdsEvents = Events.areIn(file);
    List<String> names = (holdsEvents ? file.getChildren().get(Events.ROW) : file).getFieldNames();
    ColumnPairing pairing = ColumnPairing.of(names, table.getFieldNames());
    // Only a file that was written for this table proves that another name is an earlier one.
    if (pairing == ColumnPairing.UNCLEAR || (pairing == ColumnPairing.RENAMED && !holdsEvents)) {
      throw Refusal.of(
          ErrorCode.MERGE_SCHEMA_MISMATCH,
          String.format(
              "%s has the columns %s, and its table has %s. If they were renamed, set the option %s to true."
                  + " To pair them by name, as Hive 3 does, set it to false.",
              uri,
              Messages.list(names),
              Messages.list(table.getFieldNames()),
              ColumnPairing.BY_POSITION));
    }
    return pairing != ColumnPairing.MOVED;
  }
}
