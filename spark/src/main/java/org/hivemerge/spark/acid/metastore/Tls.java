package org.hivemerge.spark.acid.metastore;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.thrift.transport.TTransportException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;

/** Opens TLS connections, to a server whose certificate is trusted and names its host. */
final class Tls {
  final SSLSocketFactory sockets;

  /** Without a trust store, Java's own counts. */
  Tls(String trustStore, Configuration conf) {
    try {
      KeyStore trusted = null;
      if (!trustStore.isEmpty()) {
        String type = Address.setting(conf, "truststore.type");
        trusted = KeyStore.getInstance(type.isEmpty() ? KeyStore.getDefaultType() : type);
        char[] password = conf.getPassword("metastore.truststore.password");
        try (InputStream file = Files.newInputStream(Paths.get(trustStore))) {
          trusted.load(
              file,
              password == null ? conf.getPassword("hive.metastore.truststore.password") : password);
        }
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      sockets = context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "The trust store "
              + Messages.quote(trustStore)
              + " cannot be read: "
              + e
              + ". Check hive.metastore.truststore.path, and its password.",
          e);
    }
  }

  Socket over(Socket connected, URI server) throws IOException {
    SSLSocket socket =
        (SSLSocket) sockets.createSocket(connected, server.getHost(), server.getPort(), true);
    SSLParameters checks = socket.getSSLParameters();
    checks.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(checks);
    socket.startHandshake();
    return socket;
  }

  /** A bad certificate is a refusal, because another attempt would not help. */
  static TTransportException failure(Object server, IOException cause) {
    if (cause.getCause() instanceof CertificateException
        || cause instanceof SSLPeerUnverifiedException) {
      throw Refusal.of(
          ErrorCode.MERGE_METASTORE_REFUSED,
          "The certificate of the metastore "
              + server
              + " is refused: "
              + cause.getMessage()
              + ". Check the host's name, and hive.metastore.truststore.path.",
          cause);
    }
    return new TTransportException(TTransportException.NOT_OPEN, cause);
  }
}
