package org.hivemerge.it.cluster.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.security.auth.Subject;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** The realm: a KDC in this JVM, a keytab for the daemons, and a ticket for each user. */
public final class Kerberos {
  private static final Path FOLDER = Folders.CLUSTER.resolve("kerberos");

  public static final String DAEMONS = "hive/localhost@EXAMPLE.COM";
  public static final Path KEYTAB = FOLDER.resolve("daemons.keytab");
  public static final String JVM_OPTION =
      "-Djava.security.krb5.conf=" + FOLDER.resolve("krb5.conf");

  private Kerberos() {}

  public static void start(List<String> users) throws IOException, KrbException {
    Files.createDirectory(
        FOLDER, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    SimpleKdcServer kdc = new SimpleKdcServer();
    kdc.setWorkDir(FOLDER.toFile());
    kdc.setKdcRealm("EXAMPLE.COM");
    kdc.setKdcHost("localhost");
    kdc.setKdcTcpPort(88);
    kdc.setAllowUdp(false);
    kdc.init();
    kdc.start();
    kdc.createAndExportPrincipals(KEYTAB.toFile(), DAEMONS, "HTTP/localhost");
    KrbClient kinit = kdc.getKrbClient();
    for (String user : users) {
      String password = UUID.randomUUID().toString();
      kdc.createPrincipal(user, password);
      kinit.storeTicket(kinit.requestTgt(user, password), ticketCache(user).toFile());
    }
  }

  public static Path ticketCache(String user) {
    return FOLDER.resolve(user + ".ticket");
  }

  public static Subject logIn(String user) throws LoginException {
    AppConfigurationEntry byTicket =
        new AppConfigurationEntry(
            "com.sun.security.auth.module.Krb5LoginModule",
            LoginModuleControlFlag.REQUIRED,
            Map.of(
                "useTicketCache", "true",
                "ticketCache", ticketCache(user).toString(),
                "doNotPrompt", "true"));
    Configuration configuration =
        new Configuration() {
          @Override
          public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            return new AppConfigurationEntry[] {byTicket};
          }
        };
    LoginContext login = new LoginContext(user, null, null, configuration);
    login.login();
    return login.getSubject();
  }
}
