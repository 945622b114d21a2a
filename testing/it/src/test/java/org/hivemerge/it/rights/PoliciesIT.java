package org.hivemerge.it.rights;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An authorizer that masks columns, filters rows, and knows nothing of temporary tables. */
@Tag("core")
class PoliciesIT extends HiveTest {
  @BeforeEach
  void createTables() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    stage(ID_NAME + ", card STRING", "1|a|4711", "2|b|4712");
    sql("CREATE VIEW v AS SELECT id, name FROM src");
    options.putAll(parse("scd=1", "new_columns=ignore"));
    Fault.ENFORCE_POLICIES.happen(session);
  }

  @Test
  void aTableThatTheUserSeesMaskedOrInPartIsRefused() throws Exception {
    policy("mask=src.name");
    assertThat(sql("SELECT name FROM src")).containsOnly("xxx");
    assertRefused("MERGE_MASKED_TABLE", List.of(".src has a mask on its column name"));
    assertRefused("MERGE_MASKED_TABLE", List.of(".src has a mask", ".v reads it"), "source=v");
    policy("mask=", "filter=src");
    for (String script : List.of("merge.hql", "erase.hql")) {
      assertThat(failure(() -> run(script, "source=v")))
          .contains("MERGE_MASKED_TABLE", ".src has a row filter");
    }
    policy("filter=tgt");
    for (String script :
        List.of(
            "merge.hql",
            "erase.hql",
            "erase-status.hql",
            "rehash.hql",
            "check.hql",
            "diff.hql",
            "changes.hql",
            "rollback.hql")) {
      assertThat(failure(() -> run(script)))
          .as(script)
          .contains("MERGE_MASKED_TABLE", ".tgt has a row filter");
    }

    policy("filter=", "mask=src.card");
    assertThat(merge("dry_run=true")).as("a column that is not read").isEqualTo("2|0|2|0|0|0|0|0");
    assertThat(merge("source=v", "dry_run=true")).isEqualTo("2|0|2|0|0|0|0|0");
  }

  @Test
  void whereTemporaryTablesNeedAPolicyItIsNamed() throws Exception {
    policy("deny=hive_merge_");
    if (Servers.RELEASE == HiveRelease.HIVE3) {
      assertRefused("MERGE_BAD_SERVER", List.of("hive_merge_* in " + database));
    } else {
      assertThat(merge()).isEqualTo("2|0|2|0|0|0|0|0");
    }
  }

  private void policy(String... policies) throws SQLException {
    session.setVariables("policy.", parse(policies));
  }
}
