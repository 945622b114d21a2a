package org.hivemerge.it.spark.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.Paused;

/** Stands between Spark and the real metastore, notes each call, and breaks the chosen one. */
public final class MetastoreProxy implements AutoCloseable {
  private static final int THRIFT_CALL = 0x80010001;

  /** What befalls a call. */
  public enum Mishap {
    NONE,
    LOST_ANSWER,
    /** The call does not arrive, nor any later one. */
    OUTAGE_BEFORE,
    /** The call arrives, but its answer does not, nor any later call. */
    OUTAGE_AFTER
  }

  private record Trap(String call, String after, Mishap mishap, Interruption before) {}

  public final List<String> calls = new CopyOnWriteArrayList<>();

  private final URI metastore;
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private volatile boolean isDown;

  public MetastoreProxy(String metastoreUri) throws IOException {
    metastore = URI.create(metastoreUri);
    inBackground(
        () -> {
          while (!server.isClosed()) {
            serve(server.accept());
          }
        });
  }

  public String uri() {
    return "thrift://127.0.0.1:" + server.getLocalPort();
  }

  /** Waits for a call whose name starts like the first, once one like the second has passed. */
  public void arm(String call, String after, Mishap mishap, Interruption before) {
    calls.clear();
    trap.set(new Trap(call, after, mishap, before));
  }

  public boolean hasSprung() {
    return trap.get() == null;
  }

  public void setDown(boolean down) {
    isDown = down;
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void serve(Socket client) throws IOException {
    Socket upstream = new Socket(metastore.getHost(), metastore.getPort());
    upstream.setTcpNoDelay(true);
    client.setTcpNoDelay(true);
    AtomicBoolean losesAnswer = new AtomicBoolean();
    inBackground(() -> copy(client, upstream, bytes -> admits(bytes, losesAnswer)));
    inBackground(() -> copy(upstream, client, bytes -> !losesAnswer.get()));
  }

  private boolean admits(ByteBuffer request, AtomicBoolean losesAnswer) throws Exception {
    if (isDown || request.limit() < 8 || request.getInt(0) != THRIFT_CALL) {
      return !isDown;
    }
    String name = UTF_8.decode(request.slice(8, request.getInt(4))).toString();
    Trap armed = trap.get();
    if (armed != null
        && name.startsWith(armed.call())
        && calls.stream().anyMatch(earlier -> earlier.startsWith(armed.after()))
        && trap.compareAndSet(armed, null)) {
      armed.before().happen();
      isDown = armed.mishap() == Mishap.OUTAGE_BEFORE || armed.mishap() == Mishap.OUTAGE_AFTER;
      losesAnswer.set(armed.mishap() != Mishap.NONE);
      return armed.mishap() != Mishap.OUTAGE_BEFORE;
    }
    calls.add(name);
    return true;
  }

  private interface Check {
    boolean admits(ByteBuffer bytes) throws Exception;
  }

  private static void copy(Socket from, Socket to, Check check) throws Exception {
    try (from;
        to) {
      byte[] bytes = new byte[1 << 16];
      for (int count = from.getInputStream().read(bytes);
          count > 0 && check.admits(ByteBuffer.wrap(bytes, 0, count));
          count = from.getInputStream().read(bytes)) {
        to.getOutputStream().write(bytes, 0, count);
      }
    }
  }

  /** A closed socket is how each of these ends. */
  private static void inBackground(Interruption work) {
    var unused =
        Paused.inBackground(
            () -> {
              work.happen();
              return true;
            });
  }
}
