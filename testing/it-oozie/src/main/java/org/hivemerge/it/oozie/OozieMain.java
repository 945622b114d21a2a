package org.hivemerge.it.oozie;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import javax.servlet.DispatcherType;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.oozie.service.ConfigurationService;
import org.apache.oozie.service.Services;
import org.apache.oozie.servlet.AuthFilter;
import org.apache.oozie.servlet.CallbackServlet;
import org.apache.oozie.servlet.V1JobsServlet;
import org.apache.oozie.servlet.V2JobServlet;
import org.apache.oozie.servlet.VersionServlet;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

/**
 * The process of a one-node YARN and of Oozie. It starts their services itself, because LocalOozie
 * listens on every interface, and MiniYARNCluster on the address of the machine's name.
 */
public final class OozieMain {
  private OozieMain() {}

  /** Runs until its standard input closes, which even a killed parent brings about. */
  public static void main(String[] args) {
    int status = 0;
    try {
      // Lets two Hadoop daemons share a JVM.
      DefaultMetricsSystem.setMiniClusterMode(true);
      start(new ResourceManager());
      // Closing the node kills the launchers that still run.
      try (NodeManager node = new NodeManager()) {
        start(node);
        new Services().init();
        serveRestApi();
        awaitEndOfInput();
      }
    } catch (Throwable failure) {
      failure.printStackTrace(System.err);
      status = 1;
    }
    Runtime.getRuntime().halt(status);
  }

  private static void start(Service daemon) {
    daemon.init(new YarnConfiguration());
    daemon.start();
  }

  private static void serveRestApi() throws Exception {
    ServletContextHandler api = new ServletContextHandler();
    api.setContextPath("/oozie");
    // The oozie command logs in with an OPTIONS request, which only this filter answers.
    api.addFilter(AuthFilter.class, "/v2/*", EnumSet.of(DispatcherType.REQUEST));
    api.addFilter(AuthFilter.class, "/versions", EnumSet.of(DispatcherType.REQUEST));
    api.addServlet(VersionServlet.class, "/versions");
    api.addServlet(V1JobsServlet.class, "/v2/jobs");
    api.addServlet(V2JobServlet.class, "/v2/job/*");
    api.addServlet(CallbackServlet.class, "/callback/*");
    Server server =
        new Server(
            new InetSocketAddress(
                ConfigurationService.get("oozie.http.hostname"),
                ConfigurationService.getInt("oozie.http.port")));
    server.setHandler(api);
    server.start();
  }

  private static void awaitEndOfInput() throws IOException {
    while (System.in.read() >= 0) {
      // The parent writes nothing.
    }
  }
}
