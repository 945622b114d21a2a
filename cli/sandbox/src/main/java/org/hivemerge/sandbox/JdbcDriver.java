package org.hivemerge.sandbox;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;

/** Hive's JDBC driver in a class loader of its own, so that it matches the server's release. */
final class JdbcDriver {
  private final ClassLoader loader;

  JdbcDriver(List<Path> classpath) throws IOException {
    URL[] urls = new URL[classpath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classpath.get(i).toUri().toURL();
    }
    loader = new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent());
  }

  Connection connect(String url, String user) throws SQLException {
    Properties login = new Properties();
    login.setProperty("user", user);
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    // Log4j and Hadoop find their configuration through the context class loader.
    thread.setContextClassLoader(loader);
    try {
      return loader
          .loadClass("org.apache.hive.jdbc.HiveDriver")
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance()
          .connect(url, login);
    } catch (ReflectiveOperationException e) {
      throw new SQLException("Cannot load Hive's JDBC driver", e);
    } finally {
      thread.setContextClassLoader(previous);
    }
  }
}
