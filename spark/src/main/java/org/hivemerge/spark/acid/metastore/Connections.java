package org.hivemerge.spark.acid.metastore;

import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.store.Pause;
import org.jspecify.annotations.Nullable;

/**
 * Lends each call a connection of its own. A call whose connection breaks is made again, on the
 * next URI if need be, so it may arrive twice.
 */
final class Connections {
  private static final Map<Address, Connections> SHARED = new ConcurrentHashMap<>();
  private static final int MOST_IDLE = 3;
  private static final int ROUNDS = 4;
  private static final long MILLIS_BETWEEN_ROUNDS = 1000;

  /** Something to ask of the metastore. */
  interface Call<T> {
    T on(Client client) throws TException;
  }

  /** Something to tell the metastore. */
  interface Command {
    void on(Client client) throws TException;
  }

  private final Address address;
  private final Login login;
  private final Queue<Client> idle = new ArrayBlockingQueue<>(MOST_IDLE);
  private volatile int currentUri;
  private volatile @Nullable String version;

  private Connections(Address address, Configuration conf) {
    this.address = address;
    this.login = new Login(address, conf);
  }

  static Connections to(Address address, Configuration conf) {
    return SHARED.computeIfAbsent(address, unused -> new Connections(address, conf));
  }

  String user() {
    return address.user.getShortUserName();
  }

  boolean isHive3() {
    String known = version;
    if (known == null) {
      known = ask("tell its version", Client::getVersion);
      version = known;
    }
    return known.startsWith("3");
  }

  void tell(String purpose, Command command) {
    ask(
        purpose,
        client -> {
          command.on(client);
          return true;
        });
  }

  /** Returns nothing if the metastore has no such object. */
  <T> Optional<T> find(String purpose, Call<T> call) {
    return ask(
        purpose,
        client -> {
          try {
            return Optional.of(call.on(client));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  /** Returns false if the object exists already. */
  boolean create(String purpose, Command command) {
    return ask(
        purpose,
        client -> {
          try {
            command.on(client);
            return true;
          } catch (AlreadyExistsException e) {
            return false;
          }
        });
  }

  /** The purpose ends the sentence "The metastore refused to". */
  <T> T ask(String purpose, Call<T> call) {
    int attempts = ROUNDS * address.uris.size();
    for (int attempt = 1; ; attempt++) {
      try {
        return once(call);
      } catch (TTransportException e) {
        closeIdle();
        if (attempt == attempts) {
          throw away(purpose, e);
        }
        currentUri = (currentUri + 1) % address.uris.size();
        // An idle connection that has gone stale says nothing about the server.
        if (attempt > 1 && attempt % address.uris.size() == 0) {
          Pause.forMillis(MILLIS_BETWEEN_ROUNDS);
        }
      } catch (TException e) {
        throw Refusal.of(
            ErrorCode.MERGE_METASTORE_REFUSED,
            "The metastore refused to "
                + purpose
                + ": "
                + String.valueOf(e.getMessage()).split("\n", 2)[0]
                + ". Its log says more.",
            e);
      }
    }
  }

  private <T> T once(Call<T> call) throws TException {
    Client client = idle.poll();
    if (client == null) {
      URI uri = address.uris.get(currentUri);
      client = login.connect(uri);
    }
    boolean isKept = false;
    try {
      T answer = call.on(client);
      isKept = idle.offer(client);
      return answer;
    } finally {
      // After an error, a connection's next call can hang.
      if (!isKept) {
        close(client);
      }
    }
  }

  private void closeIdle() {
    for (Client client = idle.poll(); client != null; client = idle.poll()) {
      close(client);
    }
  }

  private static void close(Client client) {
    client.getInputProtocol().getTransport().close();
  }

  private Refusal away(String purpose, TTransportException e) {
    return Refusal.of(
        ErrorCode.MERGE_METASTORE_AWAY,
        "The metastore at "
            + address
            + " did not answer when asked to "
            + purpose
            + ": "
            + e.getMessage()
            + ". Check that it runs, and that the URI and the settings for SASL, SSL and HTTP are its own.",
        e);
  }
}
