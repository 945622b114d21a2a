package org.hivemerge.sandbox.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** One of a Spark's sessions. Rows come as text, with NULL for a NULL, as they do from Hive. */
public final class SparkClient {
  private final EmbeddedSpark spark;
  private final int session;

  SparkClient(EmbeddedSpark spark, int session) {
    this.spark = spark;
    this.session = session;
  }

  public List<List<String>> run(String sql) throws SQLException {
    return await(start(sql));
  }

  /** Takes the body of a method that sees the session as {@code spark}. */
  public List<List<String>> runJava(String body) throws SQLException {
    return await(startJava(body));
  }

  public Future<List<List<String>>> start(String sql) {
    return spark.send(session, false, sql);
  }

  public Future<List<List<String>>> startJava(String body) {
    return spark.send(session, true, body);
  }

  /** All lines of its Spark's log so far. */
  public List<String> logged() throws IOException {
    return Files.readAllLines(spark.log(), ISO_8859_1);
  }

  public static List<List<String>> await(Future<List<List<String>>> rows) throws SQLException {
    try {
      return rows.get();
    } catch (ExecutionException e) {
      throw new SQLException(Objects.requireNonNull(e.getCause()).getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException(e);
    }
  }
}
