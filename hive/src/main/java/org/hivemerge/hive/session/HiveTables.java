package org.hivemerge.hive.session;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.ledger.files.StrayFolders;
import org.jspecify.annotations.Nullable;

/**
 * Looks tables up with the server's own rights. See {@link Rights} before showing what they hold.
 */
public final class HiveTables {
  private HiveTables() {}

  /** Something to ask of the metastore or the file system. */
  public interface Request<T> {
    T on(Hive hive) throws HiveException, TException, IOException;
  }

  /** The same without an answer. */
  interface Action {
    void on(Hive hive) throws HiveException, TException, IOException;
  }

  /** The purpose ends the sentence "Hive Merge could not". */
  public static <T> T ask(String purpose, Request<T> request) {
    try {
      return request.on(Hive.get());
    } catch (HiveException | TException | IOException e) {
      throw new SessionException(purpose, e);
    }
  }

  static void run(String purpose, Action action) {
    ask(
        purpose,
        hive -> {
          action.on(hive);
          return true;
        });
  }

  public static @Nullable Table find(TableName name) {
    return ask("describe " + name, hive -> hive.getTable(name.database(), name.table(), false));
  }

  public static @Nullable Table findTemporary(TableName name, SessionState session) {
    return session
        .getTempTables()
        .getOrDefault(name.database(), Collections.emptyMap())
        .get(name.table());
  }

  static List<String> partitionNames(TableName name) {
    return ask(
        "list the partitions of " + name,
        hive -> hive.getMSC().listPartitionNames(name.database(), name.table(), (short) -1));
  }

  public static Set<String> strayFolders(TableName name, Configuration conf) {
    return ask(
        "search the files of " + name,
        hive -> {
          Table table = hive.getTable(name.database(), name.table());
          return StrayFolders.of(table.getPath(), foldersOf(table, hive), conf);
        });
  }

  /** Those of its partitions, or its own if it has none. */
  static List<Path> foldersOf(Table table, Hive hive) throws HiveException {
    return table.isPartitioned()
        ? hive.getAllPartitionsOf(table).stream()
            .map(partition -> partition.getDataLocation())
            .collect(Collectors.toList())
        : Collections.singletonList(table.getPath());
  }

  /** Hive 4 answers a second getTable in one statement from its cache. This asks anew. */
  static List<org.apache.hadoop.hive.metastore.api.Table> fresh(TableName name) {
    return ask(
        "describe " + name,
        hive ->
            hive.getMSC()
                .getTableObjectsByName(name.database(), Collections.singletonList(name.table())));
  }

  /** A folder that the cleaner has just removed is empty. */
  public static List<FileStatus> visibleIn(Path folder, Configuration conf) throws IOException {
    try {
      return Arrays.asList(
          folder.getFileSystem(conf).listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER));
    } catch (FileNotFoundException cleaned) {
      return Collections.emptyList();
    }
  }
}
