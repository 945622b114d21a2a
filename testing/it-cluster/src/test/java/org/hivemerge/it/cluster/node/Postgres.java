package org.hivemerge.it.cluster.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The metastore's database, from Debian's package postgresql. */
public final class Postgres {
  private static final Path RELEASES = Path.of("/usr/lib/postgresql");

  private Postgres() {}

  static void startWithHivesSchema() throws Exception {
    Path data = Files.createDirectory(Folders.CLUSTER.resolve("postgres"));
    Files.setOwner(
        data,
        data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    new Program(
            "initdb", command("initdb", "-D" + data, "-Uhive", "-Atrust", "-EUTF8", "--no-sync"))
        .awaitSuccess();
    new Program(
            "postgres",
            command(
                "pg_ctl",
                "start",
                "--wait",
                "-D" + data,
                "-o",
                "-h 127.0.0.1 -k '' -F -N 300 -c wal_level=logical"))
        .awaitSuccess();
    Path schema = Folders.PROJECT.resolve("testing/runtimes/cluster/target/schema.sql");
    new Program(
            "schema",
            command("psql", "-h127.0.0.1", "-Uhive", "-vON_ERROR_STOP=1", "-q1f-", "postgres")
                .redirectInput(schema.toFile()))
        .awaitSuccess();
  }

  /**
   * Runs statements in a database, and returns the rows of the last, with | between their values.
   */
  public static List<String> run(String database, String... statements) throws Exception {
    ProcessBuilder psql =
        command(
            "psql", "-h127.0.0.1", "-Uhive", "-vON_ERROR_STOP=1", "-qAt", "-Pnull=NULL", database);
    Stream.of(statements).forEach(statement -> psql.command().add("-c" + statement));
    new Program("psql", psql).awaitSuccess();
    return Files.readAllLines(Folders.LOGS.resolve("psql.log"));
  }

  /** PostgreSQL refuses to run as root. */
  private static ProcessBuilder command(String program, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    command.add(newestRelease().resolve("bin").resolve(program).toString());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  private static Path newestRelease() throws IOException {
    try (Stream<Path> releases = Files.list(RELEASES)) {
      return releases.max(Comparator.naturalOrder()).orElseThrow();
    }
  }
}
