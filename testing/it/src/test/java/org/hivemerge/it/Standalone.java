package org.hivemerge.it;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** An engine that also holds a test's tables, so that no Hive is needed. */
public interface Standalone extends Engine {
  List<List<String>> query(String statement) throws SQLException;

  /** For the test's own files. */
  Path folder();

  /** It changes with each write to the table. */
  Object versionOf(String table);
}
