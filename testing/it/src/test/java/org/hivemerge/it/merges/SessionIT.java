package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a merge needs from its session, and what it leaves there. */
class SessionIT extends HiveTest {
  @BeforeEach
  void createTables() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a");
    options.put("as_of", "2026-01-01");
  }

  @Test
  void leavesNothingBehindEvenInAnUnusualSession() throws Exception {
    sql("SET hive.support.quoted.identifiers=none");
    sql("SET hive.fetch.task.conversion=none");
    sql("SET hive.exec.compress.output=true");
    sql("SET hive.merge.tezfiles=true");
    sql("SET hivevar:merge.run=nightly");
    List<String> before = sessionState();

    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");

    assertThat(sessionState()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(failure(() -> session.runScript(Servers.script("merge.hql"))))
        .contains("merge.target is not set");
  }

  @Test
  void theServerLetsGoOfTheJarsOfEndedSessions() throws Exception {
    for (int i = 0; i < 3; i++) {
      try (HiveSession passing = newSession()) {
        passing.run("SELECT row_hash(id, name) FROM src");
      }
    }

    Fault.COUNT_JARS.happen(session);

    assertThat(Integer.parseInt(sql("SELECT ${hivevar:fault.jars}").get(0))).isLessThan(2);
  }

  @Test
  void aFailedMergeDoesNotDisturbTheNext() throws Exception {
    List<String> before = sessionState();
    assertRefused("MERGE_BAD_OPTION", List.of("dryrun"), "dryrun=true", "dry_run=true");
    Interruption crash = () -> sql("SELECT no_such_function()");
    assertThat(failure(() -> mergeInterrupted("hive_merge.apply", crash, "as_of=2030-01-01")))
        .contains("no_such_function");

    assertThat(merge()).isEqualTo("1|0|1|0|0|0|0|0");

    assertThat(history()).containsExactly("1|a|2026-01-01|NULL");
    assertThat(sessionState()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aClientThatGoesOnAfterARefusalWritesNothing() throws Exception {
    stage(ID_NAME, "1|a", "2|a", "2|b");
    assertThat(mergeAloud())
        .filteredOn(error -> error.contains("MERGE_DUPLICATE_KEY"))
        .hasSizeGreaterThan(1);
    assertThat(history()).isEmpty();
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
  }

  /** Tables, variables and settings, without those that Hive itself sets for each statement. */
  private List<String> sessionState() throws SQLException {
    List<String> state = new ArrayList<>(sql("SET"));
    state.removeIf(line -> line.matches("(?s)(hive\\.query\\.(id|string)|hive\\.doing\\.acid)=.*"));
    state.addAll(sql("SHOW TABLES"));
    return state;
  }
}
