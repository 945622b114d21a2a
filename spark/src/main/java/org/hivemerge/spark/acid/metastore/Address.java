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

/**
 * Where a metastore listens, and as whom to call it. Catalogs with equal ones share connections.
 */
final class Address {
  private static final int USUAL_PORT = 9083;

  final List<URI> uris = new ArrayList<>();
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
    if (Boolean.parseBoolean(setting(conf, "use.SSL"))) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "The metastore is set to use SSL, which the connector does not speak. Use Kerberos with"
              + " hadoop.rpc.protection=privacy.");
    }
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
  private static String setting(Configuration conf, String name) {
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
    return Arrays.asList(uris, usesSasl, principal, tokenSignature, user);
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
