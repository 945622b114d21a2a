package org.hivemerge.sandbox;

import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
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
    return factory.invoke(null, conf);
  }

  private static Class<?> calls() throws ClassNotFoundException {
    return Class.forName(CLASSES + "api.ThriftHiveMetastore$Iface");
  }
}
