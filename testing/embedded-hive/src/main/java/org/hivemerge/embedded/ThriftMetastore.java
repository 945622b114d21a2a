package org.hivemerge.embedded;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.locks.Lock;
import org.apache.hadoop.conf.Configuration;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportException;

/**
 * Serves the stock metastore's handler on loopback. Hive 3's own server would listen on every
 * interface. It shares HiveServer2's process, because Derby allows only one.
 */
final class ThriftMetastore {
  private static final String CLASSES = "org.apache.hadoop.hive.metastore.";

  private ThriftMetastore() {}

  static void serve(HiveRelease release, Configuration conf, int port)
      throws ReflectiveOperationException, TTransportException {
    Object processor =
        Class.forName(CLASSES + "api.ThriftHiveMetastore$Processor")
            .getConstructor(calls())
            .newInstance(handler(release, conf));
    TServerSocket socket =
        new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    TThreadPoolServer server =
        new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor((TProcessor) processor));
    new Thread(server::serve, "metastore").start();
  }

  private static Object handler(HiveRelease release, Configuration conf)
      throws ReflectiveOperationException {
    Class<?> metastore = Class.forName(CLASSES + "HiveMetaStore");
    if (release == HiveRelease.HIVE3) {
      Method factory =
          metastore.getDeclaredMethod(
              "newRetryingHMSHandler", String.class, Configuration.class, boolean.class);
      factory.setAccessible(true);
      return factory.invoke(null, "thrift", conf, false);
    }
    Method factory = metastore.getDeclaredMethod("newHMSHandler", Configuration.class);
    factory.setAccessible(true);
    return takingDerbysLockFirst(factory.invoke(null, conf));
  }

  /**
   * Hive 4.0.1's check_lock updates a row, and only then takes the lock by which it guards Derby. A
   * commit that holds this lock can need that row, and both then wait for ten minutes.
   */
  private static Object takingDerbysLockFirst(Object handler) throws ReflectiveOperationException {
    Field field = Class.forName(CLASSES + "DatabaseProduct").getDeclaredField("derbyLock");
    field.setAccessible(true);
    Lock derby = (Lock) field.get(null);
    InvocationHandler stock = Proxy.getInvocationHandler(handler);
    return Proxy.newProxyInstance(
        calls().getClassLoader(),
        new Class<?>[] {calls()},
        (unused, call, arguments) -> {
          if (!call.getName().equals("check_lock")) {
            return stock.invoke(handler, call, arguments);
          }
          derby.lock();
          try {
            return stock.invoke(handler, call, arguments);
          } finally {
            derby.unlock();
          }
        });
  }

  private static Class<?> calls() throws ClassNotFoundException {
    return Class.forName(CLASSES + "api.ThriftHiveMetastore$Iface");
  }
}
