package org.hivemerge.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.hive.client.HqlScript;

/** One connection, which runs statements and scripts as Beeline would. */
public final class HiveSession implements AutoCloseable {
  private final Connection connection;

  HiveSession(Connection connection) {
    this.connection = connection;
  }

  /** Runs one statement and returns its rows, if any, with the text NULL for a NULL. */
  public List<List<String>> run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? read(statement.getResultSet()) : Collections.emptyList();
    }
  }

  /** Runs a script up to its first error, and returns the rows of its last statement. */
  public List<List<String>> runScript(Path script) throws IOException, SQLException {
    return runAll(HqlScript.statements(script));
  }

  /** Runs statements up to the first error, and returns the rows of the last one. */
  public List<List<String>> runAll(List<String> statements) throws SQLException {
    List<List<String>> rows = Collections.emptyList();
    for (String statement : statements) {
      rows = run(statement);
    }
    return rows;
  }

  /** Adds the built jar and creates its functions, through the shipped script. */
  public void install(Path home) throws IOException, SQLException {
    Path jar = home.resolve("bundle/target/hive-merge.jar").toAbsolutePath().normalize();
    // A URI, because ADD JAR would split a path at its spaces.
    setVariables("merge.", Collections.singletonMap("jar", jar.toUri().toString()));
    runScript(home.resolve("scripts/install.hql"));
  }

  /** Sets a Hive variable for each entry, named by the prefix and the entry's key. */
  public void setVariables(String prefix, Map<String, String> values) throws SQLException {
    for (Map.Entry<String, String> variable : values.entrySet()) {
      run("SET hivevar:" + prefix + variable.getKey() + "=" + variable.getValue());
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static List<List<String>> read(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        String value = result.getString(column);
        row.add(value == null ? "NULL" : value);
      }
      rows.add(row);
    }
    return rows;
  }
}
