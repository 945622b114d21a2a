package org.hivemerge.udf.erasure;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.Reader;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.HiddenRows;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.RejectedRows;
import org.hivemerge.core.sidetables.SourceRowJson;
import org.hivemerge.hive.session.HiveTables;
import org.hivemerge.hive.session.SessionCommitLog;

/**
 * Finds the places whose files hold one of some keys. No query could: a row that was deleted, or
 * that moved to another partition, is hidden from queries but stays on the disk.
 */
public final class FileSearch {
  private final Configuration conf;
  private final Set<String> digests;
  private final boolean everywhere;

  /** Unless it searches everywhere, it leaves out the places in which queries see all rows. */
  public FileSearch(Configuration conf, Set<String> digests, boolean everywhere) {
    this.conf = conf;
    this.digests = digests;
    this.everywhere = everywhere;
  }

  /** Takes the columns whose row_hash128 is a row's digest. */
  public List<CompactionUnit> byKey(TableName table, List<Column> key) {
    return search(
        table,
        key.stream().map(Column::name).collect(Collectors.toList()),
        true,
        digests::contains);
  }

  public List<CompactionUnit> byDigest(TableName sideTable) {
    return search(sideTable, Collections.singletonList("key_digest"), false, digests::contains);
  }

  /** The places of the rejected rows whose key is missing or unreadable, and could be any. */
  public List<CompactionUnit> withoutKey(TableName rejected, List<Column> key) {
    return search(
        rejected,
        Collections.singletonList(RejectedRows.SOURCE_ROW.name()),
        false,
        row -> SourceRowJson.lacksKey(row, key));
  }

  private List<CompactionUnit> search(
      TableName name, List<String> columns, boolean hashed, Predicate<String> isSought) {
    return HiveTables.ask(
        "search the files of " + name,
        hive -> {
          List<CompactionUnit> found = new ArrayList<>();
          Table table = hive.getTable(name.database(), name.table());
          CommittedIds committed = new SessionCommitLog().writes(name);
          if (table.isPartitioned()) {
            for (Partition partition : hive.getAllPartitionsOf(table)) {
              KeyReader keys = new KeyReader(table, partition.getSpec(), columns, hashed, isSought);
              if (holds(partition.getDataLocation(), committed, keys)) {
                found.add(new CompactionUnit(name, partition.getName()));
              }
            }
          } else {
            KeyReader keys =
                new KeyReader(table, Collections.emptyMap(), columns, hashed, isSought);
            if (holds(table.getPath(), committed, keys)) {
              found.add(new CompactionUnit(name, null));
            }
          }
          return found;
        });
  }

  private boolean holds(Path folder, CommittedIds committed, KeyReader keys)
      throws IOException, HiveException {
    List<FileStatus> entries = HiveTables.visibleIn(folder, conf);
    return (everywhere || hidesRows(entries, committed)) && anyHolds(entries, keys);
  }

  private static boolean hidesRows(List<FileStatus> entries, CommittedIds committed) {
    List<AcidFolder> folders =
        entries.stream()
            .map(entry -> AcidFolder.parse(entry.getPath().getName()))
            .filter(Objects::nonNull)
            .collect(Collectors.toList());
    return HiddenRows.mayBeAmong(folders, folders.size() < entries.size(), committed);
  }

  private boolean anyHolds(List<FileStatus> entries, KeyReader keys)
      throws IOException, HiveException {
    for (FileStatus entry : entries) {
      boolean holds =
          entry.isDirectory()
              ? !isDeletes(entry) && anyHolds(HiveTables.visibleIn(entry.getPath(), conf), keys)
              : fileHolds(entry, keys);
      if (holds) {
        return true;
      }
    }
    return false;
  }

  private boolean fileHolds(FileStatus file, KeyReader keys) throws IOException, HiveException {
    if (file.getLen() == 0 || file.getPath().getName().endsWith("_flush_length")) {
      return false;
    }
    Reader reader;
    try {
      reader = OrcFile.createReader(file.getPath(), OrcFile.readerOptions(conf));
    } catch (FileNotFoundException cleaned) {
      return false;
    } catch (IOException | RuntimeException unfinished) {
      // What a writer left halfway may hold anything.
      return true;
    }
    try (Reader open = reader) {
      return keys.findsAny(open);
    }
  }

  /** Such a folder holds row ids, and no values. */
  private static boolean isDeletes(FileStatus entry) {
    return entry.getPath().getName().startsWith("delete_delta_");
  }
}
