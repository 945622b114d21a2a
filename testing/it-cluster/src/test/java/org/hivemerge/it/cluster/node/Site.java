package org.hivemerge.it.cluster.node;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** Writes the cluster's configuration folder from src/test/conf and src/test/logging. */
final class Site {
  private Site() {}

  static void write() throws IOException {
    // HDFS looks for the folders of its web pages, which its jars lack.
    for (String pages : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(Folders.CONF.resolve("webapps").resolve(pages));
    }
    Path logging = Folders.TEST_SOURCES.resolve("logging");
    Files.copy(logging.resolve("log4j.properties"), Folders.CONF.resolve("log4j.properties"));
    for (String name : List.of("log4j2.properties", "hive-log4j2.properties")) {
      Files.copy(logging.resolve("log4j2.properties"), Folders.CONF.resolve(name));
    }
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Folders.TEST_SOURCES.resolve("conf"))) {
      for (Path file : files) {
        String name = file.getFileName().toString().replace(".properties", ".xml");
        Files.writeString(Folders.CONF.resolve(name), asXml(filledIn(Files.readString(file))));
      }
    }
  }

  private static String filledIn(String settings) {
    return settings
        .replace("@FOLDER@", Folders.CLUSTER.toString())
        .replace("@LOGS@", Folders.LOGS.toString())
        .replace("@KEYTAB@", Kerberos.KEYTAB.toString())
        .replace("@PRINCIPAL@", Kerberos.DAEMONS);
  }

  private static String asXml(String text) throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(text));
    StringBuilder xml = new StringBuilder("<configuration>\n");
    settings.forEach(
        (name, value) ->
            xml.append(
                "<property><name>%s</name><value>%s</value></property>\n".formatted(name, value)));
    return xml.append("</configuration>\n").toString();
  }
}
