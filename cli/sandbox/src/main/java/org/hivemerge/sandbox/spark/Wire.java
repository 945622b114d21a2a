package org.hivemerge.sandbox.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** What Spark's process and its parent send each other, on standard input and output. */
final class Wire {
  private Wire() {}

  /** SQL, or the body of a Java method, for the session with this number. */
  static final class Request implements Serializable {
    private static final long serialVersionUID = 1L;

    final int id;
    final int session;
    final boolean isJava;
    final String text;

    Request(int id, int session, boolean isJava, String text) {
      this.id = id;
      this.session = session;
      this.isJava = isJava;
      this.text = text;
    }
  }

  /** The rows as text, or the messages of a failure and its causes, a line each. */
  static final class Answer implements Serializable {
    private static final long serialVersionUID = 1L;

    final int id;
    final ArrayList<ArrayList<String>> rows = new ArrayList<>();
    @Nullable String failure;

    Answer(int id) {
      this.id = id;
    }
  }

  static void send(Serializable message, OutputStream pipe) throws IOException {
    synchronized (pipe) {
      ObjectOutputStream out = new ObjectOutputStream(pipe);
      out.writeObject(message);
      out.flush();
    }
  }

  /** Throws an IOException once the other process has ended. */
  static <T> T receive(Class<T> type, InputStream pipe) throws IOException {
    try {
      return type.cast(new ObjectInputStream(pipe).readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
