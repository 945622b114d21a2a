package org.hivemerge.hive.session;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.Reader;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.orc.FileFormatException;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.core.acid.ColumnPairing;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/** Hive 3 pairs a file's columns with the table's by name, and so reads a renamed one as NULL. */
final class RenamedColumns {
  private final Configuration conf;
  private final TableName name;
  private final Table table;

  RenamedColumns(Configuration conf, TableName name, Table table) {
    this.conf = conf;
    this.name = name;
    this.table = table;
  }

  void requireNone() throws HiveException, IOException {
    // Any ALTER TABLE leaves that property.
    if (conf.getBoolean(ColumnPairing.BY_POSITION, false)
        || table.getProperty("last_modified_time") == null) {
      return;
    }
    List<FileStatus> folders = new ArrayList<>();
    for (Path partition : HiveTables.foldersOf(table, Hive.get())) {
      folders.addAll(CurrentFiles.entriesOf(partition, conf));
    }
    folders.sort(Comparator.comparingLong(FileStatus::getModificationTime));
    if (!folders.isEmpty()) {
      bisect(folders, checkedNames(folders.get(0)), checkedNames(folders.get(folders.size() - 1)));
    }
  }

  /** Folders that were written between two with the same columns have those too. */
  private void bisect(List<FileStatus> folders, List<String> first, List<String> last)
      throws IOException {
    if (folders.size() > 2 && (first.isEmpty() || !first.equals(last))) {
      int half = folders.size() / 2;
      List<String> middle = checkedNames(folders.get(half));
      bisect(folders.subList(0, half + 1), first, middle);
      bisect(folders.subList(half, folders.size()), middle, last);
    }
  }

  private List<String> checkedNames(FileStatus folder) throws IOException {
    List<String> stored = namesIn(folder);
    List<String> columns =
        table.getCols().stream().map(FieldSchema::getName).collect(Collectors.toList());
    if (ColumnPairing.of(stored, columns) != ColumnPairing.ALIKE) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_TARGET,
          "A column of "
              + name
              + " was renamed, and this Hive reads NULL for it in the earlier rows. Set "
              + ColumnPairing.BY_POSITION
              + "=true in hive-site.xml, for the compactor too.");
    }
    return stored;
  }

  /** There are none for loaded files, and for one that is still being written. */
  private List<String> namesIn(FileStatus folder) throws IOException {
    Path file = CurrentFiles.firstIn(folder, conf).orElse(null);
    if (file == null || !BucketFiles.holdsEvents(file.getName())) {
      return Collections.emptyList();
    }
    try (Reader reader = OrcFile.createReader(file, OrcFile.readerOptions(conf))) {
      TypeDescription events = reader.getSchema();
      int row = events.getFieldNames().indexOf("row");
      return row < 0 ? Collections.emptyList() : events.getChildren().get(row).getFieldNames();
    } catch (FileNotFoundException | FileFormatException goneOrUnfinished) {
      return Collections.emptyList();
    }
  }
}
