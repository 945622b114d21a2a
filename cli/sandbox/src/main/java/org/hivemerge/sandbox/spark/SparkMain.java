package org.hivemerge.sandbox.spark;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.hivemerge.sandbox.spark.Wire.Answer;
import org.hivemerge.sandbox.spark.Wire.Request;
import org.jspecify.annotations.Nullable;

/**
 * The application that spark-submit starts: it runs each of its parent's requests on a thread of
 * its own. It uses reflection, because the same class runs on either release.
 */
public final class SparkMain {
  private final Class<?> sessionType = Class.forName("org.apache.spark.sql.SparkSession");
  private final Class<?> datasetType = Class.forName("org.apache.spark.sql.Dataset");
  private final Class<?> rowType = Class.forName("org.apache.spark.sql.Row");
  private final Map<Integer, Object> sessions = new ConcurrentHashMap<>();
  private final Object firstSession;

  private SparkMain() throws ReflectiveOperationException {
    Object builder = sessionType.getMethod("builder").invoke(null);
    firstSession = builder.getClass().getMethod("getOrCreate").invoke(builder);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    PrintStream parent = System.out;
    System.setOut(System.err);
    SparkMain spark = new SparkMain();
    try {
      while (true) {
        Request request = Wire.receive(Request.class, System.in);
        new Thread(() -> spark.answer(request, parent), "request-" + request.id).start();
      }
    } catch (IOException parentHasEnded) {
      System.exit(0);
    }
  }

  private void answer(Request request, PrintStream parent) {
    Answer answer = new Answer(request.id);
    try {
      for (Object row : rowsOf(run(request))) {
        answer.rows.add(new ArrayList<>(textOf(row)));
      }
    } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
      e.printStackTrace(System.err);
      StringJoiner messages = new StringJoiner("\n");
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (!(cause instanceof InvocationTargetException)) {
          messages.add(cause.getMessage() == null ? cause.toString() : cause.getMessage());
        }
      }
      answer.failure = messages.toString();
    }
    try {
      Wire.send(answer, parent);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Object run(Request request) throws ReflectiveOperationException, IOException {
    if (!sessions.containsKey(request.session)) {
      sessions.putIfAbsent(
          request.session, sessionType.getMethod("newSession").invoke(firstSession));
    }
    Object session = sessions.get(request.session);
    sessionType.getMethod("setActiveSession", sessionType).invoke(null, session);
    return request.isJava
        ? JavaSnippet.classOf(request.text).getMethod("run", sessionType).invoke(null, session)
        : sessionType.getMethod("sql", String.class).invoke(session, request.text);
  }

  private List<?> rowsOf(@Nullable Object result) throws ReflectiveOperationException {
    if (datasetType.isInstance(result)) {
      return (List<?>) datasetType.getMethod("collectAsList").invoke(result);
    }
    return result == null ? Collections.emptyList() : Collections.singletonList(result);
  }

  private List<String> textOf(Object row) throws ReflectiveOperationException {
    List<String> values = new ArrayList<>();
    if (!rowType.isInstance(row)) {
      values.add(row.toString());
      return values;
    }
    int width = (Integer) rowType.getMethod("length").invoke(row);
    for (int i = 0; i < width; i++) {
      Object value = rowType.getMethod("get", int.class).invoke(row, i);
      values.add(value == null ? "NULL" : value.toString());
    }
    return values;
  }
}
