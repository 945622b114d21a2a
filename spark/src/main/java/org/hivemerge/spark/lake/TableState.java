package org.hivemerge.spark.lake;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.jspecify.annotations.Nullable;

/**
 * A table at the version that a job reads, with the files whose places its rows' addresses name.
 */
final class TableState {
  final TableName name;
  final LakeTable table;

  private @Nullable List<LakeFile> files;

  TableState(TableName name, LakeTable table) {
    this.name = name;
    this.table = table;
  }

  List<LakeFile> files() {
    if (files == null) {
      files = new ArrayList<>(filesOf(table.version()));
      files.sort(Comparator.comparing(file -> file.path));
    }
    return files;
  }

  List<LakeFile> filesOf(long version) {
    List<LakeFile> found = table.files(version);
    if (found == null) {
      throw Refusal.of(
          ErrorCode.MERGE_VERSION_GONE,
          name + " no longer has the files of its version " + version + ". Name a later job.");
    }
    return found;
  }

  /** Takes a later state that no write has led to, and tells whether the addresses hold there. */
  boolean hasFilesOf(TableState later) {
    if (later.table.version() == table.version()) {
      later.files = files;
      return true;
    }
    return files == null || paths().equals(later.paths());
  }

  LakeScan scan(List<LakeFile> chosen) {
    requireUsable(Arrays.asList(table.columns().fields()));
    return new LakeScan(table, chosen);
  }

  /** Takes its columns, or those that it is to gain. */
  void requireUsable(List<StructField> columns) {
    table
        .obstacle()
        .ifPresent(
            why -> {
              throw Refusal.of(ErrorCode.MERGE_UNSUPPORTED, name + " " + why + ".");
            });
    String zone = SQLConf.get().sessionLocalTimeZone();
    for (StructField column : columns) {
      // The rules know wall-clock times, and only in UTC has each of those exactly one instant.
      if (column.dataType().existsRecursively(DataTypes.TimestampType::equals)
          && !DateTimeUtils.getZoneId(zone).normalized().equals(ZoneOffset.UTC)) {
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            String.format(
                "The column %s of %s is a TIMESTAMP with a zone, and the session's zone is %s. Set"
                    + " spark.sql.session.timeZone to UTC, or make the column a TIMESTAMP_NTZ.",
                Messages.quote(column.name()), name, zone));
      }
    }
  }

  private List<String> paths() {
    return files().stream().map(file -> file.path).collect(Collectors.toList());
  }
}
