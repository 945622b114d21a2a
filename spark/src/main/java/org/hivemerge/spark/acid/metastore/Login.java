package org.hivemerge.spark.acid.metastore;

import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.SaslPropertiesResolver;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.store.Pause;
import org.jspecify.annotations.Nullable;

/** Opens a connection to a metastore: plainly, with a delegation token, or with a ticket. */
final class Login {
  static final int CONNECT_MILLIS = 10_000;

  private final Address address;
  private final @Nullable Tls tls;
  private final int answerMillis;
  private final Map<String, String> protection;

  Login(Address address, Configuration conf) {
    this.address = address;
    long seconds =
        conf.getTimeDuration("hive.metastore.client.socket.timeout", 600, TimeUnit.SECONDS);
    answerMillis = (int) Math.min(Integer.MAX_VALUE, TimeUnit.SECONDS.toMillis(seconds));
    tls = address.usesTls ? new Tls(address.trustStore, conf) : null;
    // Over TLS, the metastore uses SASL only for the login.
    protection =
        address.usesTls
            ? Collections.singletonMap(Sasl.QOP, "auth")
            : SaslPropertiesResolver.getInstance(conf).getDefaultProperties();
  }

  Client connect(URI uri) throws TException {
    TConfiguration limits = new TConfiguration();
    limits.setMaxMessageSize(Integer.MAX_VALUE);
    if (address.httpPath != null) {
      URI url =
          URI.create(
              (tls == null ? "http://" : "https://") + uri.getAuthority() + address.httpPath);
      return new Client(
          new TBinaryProtocol(
              new HttpTransport(limits, url, tls, address.user.getShortUserName(), answerMillis)));
    }
    TSocket socket = open(uri);
    socket.getConfiguration().setMaxMessageSize(limits.getMaxMessageSize());
    try {
      Client client =
          new Client(new TBinaryProtocol(address.usesSasl ? prove(socket, uri) : socket));
      if (!address.usesSasl) {
        // The metastore then makes and deletes folders as this user.
        client.set_ugi(address.user.getUserName(), Arrays.asList(address.user.getGroupNames()));
      }
      socket.setSocketTimeout(answerMillis);
      return client;
    } catch (TException | RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  private TSocket open(URI uri) throws TTransportException {
    Socket socket = new Socket();
    try {
      socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), CONNECT_MILLIS);
      socket.setSoTimeout(CONNECT_MILLIS);
      TSocket opened = new TSocket(tls == null ? socket : tls.over(socket, uri));
      opened.setSocketTimeout(CONNECT_MILLIS);
      return opened;
    } catch (IOException e) {
      IOUtils.closeSocket(socket);
      throw Tls.failure(uri, e);
    }
  }

  private TTransport prove(TSocket socket, URI uri) throws TTransportException {
    try {
      UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
      PrivilegedExceptionAction<TTransport> open =
          () -> {
            Token<?> token = delegationToken();
            TTransport transport =
                token == null ? withTicket(socket, uri) : withToken(socket, token);
            transport.open();
            return transport;
          };
      return address.user.doAs(open);
    } catch (IOException | UndeclaredThrowableException e) {
      Throwable cause = e instanceof IOException ? e : e.getCause();
      if (cause instanceof TTransportException
          && ((TTransportException) cause).getType() != TTransportException.UNKNOWN) {
        throw (TTransportException) cause;
      }
      throw Refusal.of(
          ErrorCode.MERGE_METASTORE_REFUSED,
          "The metastore "
              + uri
              + " did not let "
              + address.user.getUserName()
              + " in: "
              + cause
              + ". Run kinit or renew the token, and check hive.metastore.kerberos.principal.",
          e);
    } catch (InterruptedException e) {
      throw Pause.cancelled(e);
    }
  }

  private @Nullable Token<?> delegationToken() {
    for (Token<?> token : address.user.getTokens()) {
      if (token.getKind().toString().equals("HIVE_DELEGATION_TOKEN")
          && token.getService().toString().equals(address.tokenSignature)) {
        return token;
      }
    }
    return null;
  }

  private TTransport withTicket(TSocket socket, URI uri) throws IOException, TTransportException {
    String[] server =
        SecurityUtil.getServerPrincipal(address.principal, uri.getHost()).split("[/@]", -1);
    if (server.length != 3) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "Set hive.metastore.kerberos.principal to a value such as hive/_HOST@EXAMPLE.COM.");
    }
    return new TSaslClientTransport("GSSAPI", null, server[0], server[1], protection, null, socket);
  }

  private TTransport withToken(TSocket socket, Token<?> token)
      throws IOException, TTransportException {
    return new TSaslClientTransport(
        "DIGEST-MD5", null, null, "default", protection, asked -> answer(asked, token), socket);
  }

  private static void answer(Callback[] questions, Token<?> token) {
    Base64.Encoder base64 = Base64.getEncoder();
    for (Callback question : questions) {
      if (question instanceof NameCallback) {
        ((NameCallback) question).setName(base64.encodeToString(token.getIdentifier()));
      } else if (question instanceof PasswordCallback) {
        ((PasswordCallback) question)
            .setPassword(base64.encodeToString(token.getPassword()).toCharArray());
      } else if (question instanceof RealmCallback) {
        ((RealmCallback) question).setText(((RealmCallback) question).getDefaultText());
      }
    }
  }
}
