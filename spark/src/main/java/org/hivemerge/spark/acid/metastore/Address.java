package org.hivemerge.spark.acid.metastore;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Where a metastore listens, and as whom to call it. Catalogs with equal ones share connections.
 */
final class Address {
  private static final int USUAL_PORT = 9083;

  final List<URI> uris = new ArrayList<>();
  final boolean usesTls;
  final String trustStore;

  /** Null unless the calls go over HTTP. */
  final @Nullable String httpPath;

  final boolean usesSasl;
  final String principal;
  final String tokenSignature;
  final UserGroupInformation user;

  Address(String uriList, Configuration conf) {
    for (String uri : uriList.split("[,\\s]+", -1)) {
      if (!uri.isEmpty()) {
        uris.add(parse(uri));
      }
    }
    if (uris.isEmpty()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "No metastore is named. Set the option uri, or hive.metastore.uris, to a value such as"
              + " thrift://metastore:9083.");
    }
    usesTls = Boolean.parseBoolean(setting(conf, "use.SSL"));
    trustStore = setting(conf, "truststore.path");
    String path = setting(conf, "server.thrift.http.path");
    httpPath =
        setting(conf, "client.thrift.transport.mode").equalsIgnoreCase("http")
            ? "/" + (path.isEmpty() ? "metastore" : path.replaceFirst("^/", ""))
            : null;
    usesSasl = Boolean.parseBoolean(setting(conf, "sasl.enabled"));
    principal = setting(conf, "kerberos.principal");
    tokenSignature = setting(conf, "token.signature");
    try {
      user = UserGroupInformation.getCurrentUser();
    } catch (IOException e) {
      throw Refusal.of(
          ErrorCode.MERGE_METASTORE_REFUSED, "Hadoop finds no user: " + e + ". Run kinit.", e);
    }
  }

  /** Each setting of the metastore has two names. */
  static String setting(Configuration conf, String name) {
    return conf.getTrimmed("metastore." + name, conf.getTrimmed("hive.metastore." + name, ""));
  }

  private static URI parse(String text) {
    String problem = "The metastore " + Messages.quote(text) + " is not thrift://HOST:PORT.";
    try {
      URI uri = new URI(text.contains("://") ? text : "thrift://" + text);
      if (!"thrift".equalsIgnoreCase(uri.getScheme()) || uri.getHost() == null) {
        throw Refusal.of(ErrorCode.MERGE_BAD_OPTION, problem);
      }
      int port = uri.getPort() < 0 ? USUAL_PORT : uri.getPort();
      return new URI("thrift://" + uri.getHost().toLowerCase(Locale.ROOT) + ":" + port);
    } catch (URISyntaxException e) {
      throw Refusal.of(ErrorCode.MERGE_BAD_OPTION, problem, e);
    }
  }

  private List<Object> parts() {
    return Arrays.asList(
        uris,
        usesTls,
        trustStore,
        String.valueOf(httpPath),
        usesSasl,
        principal,
        tokenSignature,
        user);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Address && parts().equals(((Address) other).parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    return Messages.list(uris);
  }
}
