package org.hivemerge.it;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Another engine than Hive, which carries out a test's merges and erasures. */
public interface Engine {
  boolean standsInFor(String script);

  /** Returns the warnings, and then the counts as the script prints them. */
  List<String> run(String script, Map<String, String> options) throws IOException, SQLException;
}
