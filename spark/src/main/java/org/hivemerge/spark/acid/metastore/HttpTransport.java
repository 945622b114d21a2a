package org.hivemerge.spark.acid.metastore;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import org.apache.commons.io.IOUtils;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Sends each call as one POST. Thrift's own class takes no trust store without another library. */
final class HttpTransport extends TIOStreamTransport {
  private final ByteArrayOutputStream call = new ByteArrayOutputStream();
  private final URI server;
  private final @Nullable Tls tls;
  private final String user;
  private final int answerMillis;

  HttpTransport(TConfiguration limits, URI server, @Nullable Tls tls, String user, int answerMillis)
      throws TTransportException {
    super(limits);
    outputStream_ = call;
    this.server = server;
    this.tls = tls;
    this.user = user;
    this.answerMillis = answerMillis;
  }

  @Override
  public void flush() throws TTransportException {
    try {
      HttpURLConnection post = (HttpURLConnection) server.toURL().openConnection();
      if (tls != null) {
        ((HttpsURLConnection) post).setSSLSocketFactory(tls.sockets);
      }
      post.setConnectTimeout(Login.CONNECT_MILLIS);
      post.setReadTimeout(answerMillis);
      post.setRequestProperty("Content-Type", "application/x-thrift");
      post.setRequestProperty("x-actor-username", user);
      post.setDoOutput(true);
      // Java would otherwise send a call again by itself, and a commit must know of that.
      post.setFixedLengthStreamingMode(call.size());
      try (OutputStream body = post.getOutputStream()) {
        call.writeTo(body);
      }
      try (InputStream answer = post.getInputStream()) {
        inputStream_ = new ByteArrayInputStream(IOUtils.toByteArray(answer));
      }
      resetConsumedMessageSize(-1);
    } catch (IOException e) {
      throw Tls.failure(server, e);
    } finally {
      call.reset();
    }
  }
}
