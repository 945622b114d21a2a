package org.hivemerge.it.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;

/** A child process's side of its talk with a test: a line comes in, and marked lines go out. */
final class Conversation {
  static final String ROW = "row:";
  static final String DONE = "done:";
  static final String FAILED = "failed:";

  interface Answerer {
    List<String> rows(String statement) throws Exception;
  }

  private Conversation() {}

  /** Answers until the input ends, which it also does if the test's process dies. */
  static void serve(Answerer answerer) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    for (String statement = in.readLine(); statement != null; statement = in.readLine()) {
      try {
        answerer.rows(statement).forEach(row -> out.println(ROW + oneLine(row)));
        out.println(DONE);
      } catch (Exception | LinkageError failure) {
        StringBuilder causes = new StringBuilder();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
          causes.append(' ').append(cause);
        }
        out.println(FAILED + oneLine(causes.toString()));
      }
    }
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\R", " ");
  }
}
