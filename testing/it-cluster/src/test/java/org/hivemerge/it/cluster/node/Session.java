package org.hivemerge.it.cluster.node;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import javax.security.auth.Subject;
import org.hivemerge.hive.client.HqlScript;

/** A connection of a user with a Kerberos ticket. Rows come with | between their values. */
public final class Session implements AutoCloseable {
  private final Connection connection;

  private Session(Connection connection) {
    this.connection = connection;
  }

  /** The setting, if any, holds from the session's start. */
  public static Session open(HiveServer server, String user, String setting) throws Exception {
    String url = server.url("default") + ";auth=kerberos;kerberosAuthType=fromSubject?" + setting;
    PrivilegedExceptionAction<Connection> connect = () -> DriverManager.getConnection(url);
    return new Session(Subject.doAs(Kerberos.logIn(user), connect));
  }

  public static List<String> statements(String script) throws IOException {
    return HqlScript.statements(Folders.RELEASE.resolve("scripts").resolve(script));
  }

  public List<String> run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
    }
  }

  /** Returns the rows of all statements. */
  public List<String> runAll(List<String> statements) throws SQLException {
    List<String> rows = new ArrayList<>();
    for (String statement : statements) {
      rows.addAll(run(statement));
    }
    return rows;
  }

  /** Takes options such as {@code key=id}. */
  public void setOptions(String... options) throws SQLException {
    for (String option : options) {
      run("SET hivevar:merge." + option);
    }
  }

  /** Runs a shipped script, and returns the rows of all its statements. */
  public List<String> runScript(String script, String... options) throws IOException, SQLException {
    setOptions(options);
    return runAll(statements(script));
  }

  /** Runs a shipped script, and returns its last row. */
  public String report(String script, String... options) throws IOException, SQLException {
    List<String> rows = runScript(script, options);
    return rows.get(rows.size() - 1);
  }

  /**
   * Merges src into tgt by id. Returns source rows, copies collapsed, inserted, updated, unchanged,
   * deleted, suppressed and rejected.
   */
  public String merge(String... options) throws IOException, SQLException {
    setOptions("target=tgt", "source=src", "key=id");
    return report("merge.hql", options);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(Objects.toString(result.getString(column), "NULL"));
      }
      rows.add(row.toString());
    }
    return rows;
  }
}
