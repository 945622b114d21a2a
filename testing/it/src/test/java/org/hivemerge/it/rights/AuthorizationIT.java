package org.hivemerge.it.rights;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.it.HiveTest.failure;
import static org.hivemerge.it.HiveTest.joined;
import static org.hivemerge.it.HiveTest.parse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The permanent functions, on a server with SQL-standard authorization and locked settings. */
@Tag("core")
class AuthorizationIT {
  private static EmbeddedHive hive;

  @BeforeAll
  static void installAsAdministrator() throws Exception {
    hive =
        Servers.start(
            Map.of(
                "hive.security.authorization.enabled",
                "true",
                "hive.security.authorization.manager",
                "org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory",
                "hive.security.authenticator.manager",
                "org.apache.hadoop.hive.ql.security.SessionStateUserAuthenticator",
                "hive.users.in.admin.role",
                "boss",
                "hive.security.authorization.sqlstd.confwhitelist",
                "hive.server2.thrift.*"));
    try (HiveSession boss = hive.connect("boss")) {
      boss.run("SET ROLE admin");
      boss.setVariables("merge.", Map.of("jar", Servers.JAR.toUri().toString()));
      boss.runScript(Servers.script("install-permanent.hql"));
      boss.runScript(Servers.script("install-permanent.hql"));
      boss.runAll(
          List.of(
              "CREATE TABLE tgt (id INT, salary INT, row_hash BIGINT)" + HiveTest.ACID,
              "CREATE TABLE src (id INT, salary INT)",
              "INSERT INTO src VALUES (1, 10)",
              "CREATE VIEW events AS SELECT id, CAST(7.5 AS DECIMAL(3, 1)) AS code, salary, 1 AS seq FROM src",
              "GRANT SELECT ON events TO USER loader",
              "GRANT SELECT ON src TO USER loader",
              "GRANT SELECT, INSERT, UPDATE, DELETE ON tgt TO USER loader"));
    }
  }

  @AfterAll
  static void stop() {
    hive.close();
  }

  @Test
  void anOrdinaryUserMergesAndKeepsNoTable() throws Exception {
    try (HiveSession loader = hive.connect("loader")) {
      assertThat(failure(() -> loader.run("SET hive.merge.cardinality.check=false")))
          .contains("Cannot modify");

      Path ledger = Files.createDirectory(hive.folder().resolve("ledger"));
      Files.setPosixFilePermissions(ledger, PosixFilePermissions.fromString("rwxrwxrwx"));
      loader.setVariables("merge.", Map.of("run", "night", "ledger", ledger.toString()));

      assertThat(merge(loader, "key=id")).containsExactly("1|0|1|0|0|0|0|0");
      assertThat(ledger).isNotEmptyDirectory();

      assertThat(joined(loader.run("SELECT id, salary FROM tgt"))).containsExactly("1|10");
      assertThat(joined(loader.run("SHOW TABLES")))
          .noneMatch(table -> table.startsWith("hive_merge") || table.startsWith("tgt_"));
    }
  }

  @Test
  void aUserWithoutRightsOnATableLearnsNothingOfItThroughAnyScript() throws Exception {
    try (HiveSession stranger = hive.connect("stranger")) {
      for (String script :
          List.of(
              "merge",
              "plan",
              "check",
              "rehash",
              "erase",
              "readmit",
              "erase-status",
              "diff",
              "changes",
              "rollback")) {
        stranger.setVariables("merge.", parse("target=tgt", "source=src", "scd=1", "key=salry"));
        assertThat(failure(() -> stranger.runScript(Servers.script(script + ".hql"))))
            .as(script)
            .contains("Permission denied")
            .doesNotContain("salary");
        assertThat(joined(stranger.run("SET"))).noneMatch(variable -> variable.contains("salary"));
      }
    }
  }

  @Test
  @Tag("exhaustive")
  void aDiffNeedsOnlyTheRightToReadAndARollbackIsForTheOwner() throws Exception {
    try (HiveSession loader = hive.connect("loader");
        HiveSession reader = hive.connect("reader")) {
      Map<String, String> options =
          parse("target=pay", "source=raises", "key=id", "scd=2", "hash=none", "as_of=3");
      loader.runAll(
          List.of(
              "CREATE TABLE pay (id INT, salary INT, valid_from INT, valid_to INT)" + HiveTest.ACID,
              "INSERT INTO pay VALUES (1, 5, 1, 2), (1, 6, 2, NULL)",
              "CREATE TABLE raises AS SELECT 1 AS id, 7 AS salary",
              "GRANT SELECT ON pay TO USER reader",
              "GRANT SELECT ON raises TO USER reader"));
      List<String> diff = HqlScript.statements(Servers.script("diff.hql"));

      reader.setVariables("merge.", options);
      assertThat(joined(reader.runAll(diff.subList(0, diff.size() - 1))))
          .containsExactly("update|1|salary|6|7");

      options.put("since", "2");
      reader.setVariables("merge.", options);
      assertThat(failure(() -> reader.runScript(Servers.script("rollback.hql"))))
          .contains("Permission denied");
      loader.setVariables("merge.", options);
      assertThat(joined(loader.runScript(Servers.script("rollback.hql"))))
          .containsExactly("1|1|1|0");
    }
  }

  @Test
  @Tag("exhaustive")
  void lockedSettingsCostOnlySpeedAndCheckListsThem() throws Exception {
    try (HiveSession loader = hive.connect("loader")) {
      for (String forbidden :
          List.of("ADD JAR " + Servers.JAR.toUri(), "SET hive.exec.post.hooks=")) {
        assertThat(failure(() -> loader.run(forbidden)))
            .containsAnyOf("Permission denied", "Cannot modify");
      }
      loader.run(
          "CREATE TABLE own (id INT, code DECIMAL(3, 1), salary INT, row_hash BIGINT, valid_from INT, valid_to INT)"
              + HiveTest.ACID);
      Map<String, String> options =
          parse("target=own", "source=events", "scd=2", "key=id, code", "sequence=seq");
      loader.setVariables("merge.", options);
      String plan = loader.runScript(Servers.script("plan.hql")).get(0).get(0);

      assertThat(plan).as("joins that get no filter of keys").contains("row_hash128(t.`code`) =");
      assertThat(joined(loader.runAll(HqlScript.statements(plan))))
          .containsExactly("1|0|1|0|0|0|0|0");
      loader.setVariables("merge.", options);
      assertThat(joined(loader.runScript(Servers.script("merge.hql"))))
          .containsExactly("1|0|0|0|1|0|0|0");
      loader.setVariables("merge.", options);
      assertThat(joined(loader.runScript(Servers.script("check.hql"))))
          .anyMatch(row -> row.startsWith("slows|hive.tez.dynamic.semijoin.reduction|"))
          .anyMatch(row -> row.startsWith("slows|hive.io.sarg.cache.max.weight.mb|"));
      loader.setVariables("merge.", options);
      assertThat(joined(loader.runScript(Servers.script("erase.hql")))).containsExactly("1|1|1|2");
    }
  }

  @Test
  void noVariableClearsOrRevealsASetting() throws Exception {
    try (HiveSession stranger = hive.connect("stranger")) {
      for (String name : List.of("hive.security.authenticator.manager", "hive.cbo.enable")) {
        List<String> before = joined(stranger.run("SET " + name));
        stranger.run("SET hivevar:hive_merge.setting.changed." + before.get(0));
        stranger.run("SELECT merge_phase('finish')");
        assertThat(joined(stranger.run("SET " + name))).isEqualTo(before);
      }
    }
  }

  @Test
  void noVariableCompactsOrLocksAnothersTable() throws Exception {
    try (HiveSession stranger = hive.connect("stranger")) {
      stranger.run("CREATE TABLE mine (id INT)" + HiveTest.ACID);
      stranger.run("CREATE TABLE listed (id INT)" + HiveTest.ACID);
      for (String target : List.of("mine", "tgt")) {
        stranger.run(
            "CREATE TEMPORARY TABLE hive_merge_0000000000000001_summary (id INT) STORED AS ORC");
        stranger.setVariables(
            "hive_merge.",
            parse(
                "phase=in search",
                "script=erase",
                "start=1",
                "id=1",
                "option.merge.target=" + target,
                "option.merge.key=id",
                "option.merge.source=listed",
                "search.digests=1",
                "search.place.x=default.tgt"));
        if (target.equals("mine")) {
          stranger.run("SELECT merge_phase('compact')");
          stranger.run("SELECT merge_phase('finish')");
        } else {
          assertThat(failure(() -> stranger.run("SELECT merge_phase('compact')")))
              .contains("Permission denied");
        }
      }
      assertThat(joined(stranger.run("SHOW COMPACTIONS"))).noneMatch(row -> row.contains("|tgt|"));

      stranger.setVariables(
          "hive_merge.",
          parse(
              "phase=in forget",
              "script=erase",
              "start=1",
              "id=1",
              "option.merge.target=mine",
              "option.merge.key=id",
              "option.merge.source=listed",
              "commit.state=EXPECTING",
              "write.kind=SIDE_TABLE",
              "write.table=default.tgt"));
      assertThat(
              failure(
                  () ->
                      stranger.run(
                          "INSERT INTO mine SELECT id FROM mine WHERE merge_phase('write') = 'finished'")))
          .contains("could not write default.tgt", "Permission denied");
    }
  }

  @Test
  void erasingNeedsTheRightToCompact() throws Exception {
    try (HiveSession loader = hive.connect("loader")) {
      loader.setVariables("merge.", parse("target=tgt", "source=src", "key=id"));

      assertThat(failure(() -> loader.runScript(Servers.script("erase.hql"))))
          .contains("Permission denied", "COMPACT");
      assertThat(joined(loader.run("SHOW TABLES"))).doesNotContain("tgt__erased");
    }
  }

  @Test
  void aLedgerNeedsTheUsersOwnRightToItsFolder() throws Exception {
    Path closed = Files.createDirectory(hive.folder().resolve("closed"));
    Files.setPosixFilePermissions(closed, PosixFilePermissions.fromString("rwx------"));
    try (HiveSession loader = hive.connect("loader")) {
      loader.setVariables("merge.", Map.of("run", "night", "ledger", closed + "/ledger"));

      assertThat(failure(() -> merge(loader, "key=id")))
          .contains("MERGE_BAD_LEDGER", "Permission denied");
      assertThat(failure(() -> loader.runScript(Servers.script("resumable.hql"))))
          .contains("MERGE_NOT_RESUMABLE", "administrator");
    }
    assertThat(closed).isEmptyDirectory();
  }

  private static List<String> merge(HiveSession session, String key) throws Exception {
    session.setVariables("merge.", parse("target=tgt", "source=src", "scd=1", key));
    return joined(session.runScript(Servers.script("merge.hql")));
  }
}
