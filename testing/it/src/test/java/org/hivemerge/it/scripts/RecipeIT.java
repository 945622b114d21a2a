package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.Change;
import org.hivemerge.it.Fault;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecipeIT extends RerunTest {
  private static final String SOURCE = ID_NAME + ", created DATE";
  private static final String COMPLETE = "dispatch-complete.hql";
  private static final String SIMPLIFIED = "dispatch-simplified.hql";

  @Test
  @Tag("exhaustive")
  void type2MendsAFailureBetweenItsTwoStatements() throws Exception {
    createTarget(SOURCE + HISTORY);
    stage(SOURCE, "1|Aa|2026-01-01", "2|same|2026-01-01");
    merge("as_of=2026-01-01");
    stage(SOURCE, "1|BB|2026-01-01", "2|same|2026-01-01", "3|new|2026-01-02");
    setVariables(
        "row=*, row_hash(*), DATE '2026-01-02', NULL",
        "valid_to=valid_to",
        "as_of=DATE '2026-01-02'");

    runUpToTheInsert(COMPLETE, "upsert-type2.hql");
    assertDispatched(List.of("3"), List.of("1"));
    assertThat(history())
        .containsExactlyInAnyOrder("1|Aa|2026-01-01|2026-01-02", "2|same|2026-01-01|NULL");

    // The first run mends, and the second finds nothing to do.
    for (String dispatch : List.of(COMPLETE, SIMPLIFIED)) {
      session.runAll(recipe(dispatch, "upsert-type2.hql"));
      assertThat(history())
          .containsExactlyInAnyOrder(
              "1|Aa|2026-01-01|2026-01-02",
              "1|BB|2026-01-02|NULL",
              "2|same|2026-01-01|NULL",
              "3|new|2026-01-02|NULL");
    }
    assertThat(sql("SHOW TABLES")).containsExactlyInAnyOrder("src", "tgt");
    assertWritesNothing("3|0|0|0|3|0|0|0", "as_of=2026-01-03");
  }

  @Test
  @Tag("exhaustive")
  void type1MendsAFailureOnAPartitionedTableWithACompositeKey() throws Exception {
    createTarget(SOURCE + ", row_hash BIGINT", "PARTITIONED BY (shop STRING)");
    sql(
        """
        INSERT INTO tgt PARTITION (shop = 'x')
        VALUES (1, 'a', '2026-01-01', 7), (2, 'a', '2026-01-01', 8), (3, 'a', NULL, 9)""");
    // The date wrongly calls key 2 new, and says nothing of key 3.
    stage(
        SOURCE + ", shop STRING",
        "1|b|2026-01-01|x",
        "2|b|2026-01-02|x",
        "3|b|\\N|x",
        "1|c|2026-01-02|y");
    setVariables(
        "key=shop, id",
        "row=id, name, created, row_hash(shop, id, name, created), shop",
        "valid_to=NULL");

    runUpToTheInsert(SIMPLIFIED, "upsert-type1.hql");
    assertDispatched(List.of("2", "1"), List.of("1", "3"));
    assertThat(target("id")).isEmpty();

    for (String dispatch : List.of(SIMPLIFIED, COMPLETE)) {
      session.runAll(recipe(dispatch, "upsert-type1.hql"));
      assertThat(target("shop, id, name"))
          .containsExactlyInAnyOrder("x|1|b", "x|2|b", "x|3|b", "y|1|c");
    }
  }

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  @Tag("exhaustive")
  void resumesUnderTheHooks(int type) throws Exception {
    Change change = new Change(this, type);
    String row =
        "row=id, name, row_hash(region, id, name), "
            + (type == 2 ? "DATE '2026-01-02', NULL, region" : "region");
    List<String> script = recipe(COMPLETE, "upsert-type" + type + ".hql");
    String[] variables = {
      row, "valid_to=" + (type == 2 ? "valid_to" : "NULL"), "as_of=DATE '2026-01-02'"
    };
    setVariables(variables);
    resumable("night");
    Fault.ABORT.inject(session, Fault.Point.BEFORE_COMMIT, "INSERT INTO tgt");
    assertThat(failure(() -> session.runAll(script))).contains("aborted");

    // Type 1 finds the failed attempt's temporary tables, and type 2 does not.
    if (type == 2) {
      reconnect();
      setVariables(variables);
    }
    resumable("night");
    String trace = script(script.toArray(String[]::new));

    assertThat(trace).as("the first write is skipped, and the second runs").endsWith("srrrr");
    change.assertMade();
  }

  @Test
  void refusesNullAndRepeatedKeys() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    setVariables("row=*, row_hash(*)", "valid_to=NULL");

    stage(ID_NAME, "1|a", "\\N|b");
    assertThat(failure(() -> session.runAll(recipe(COMPLETE, "upsert-type1.hql"))))
        .contains("MERGE_NULL_KEY")
        .hasLineCount(1);
    stage(ID_NAME, "4711|a", "4711|b");
    assertThat(failure(() -> session.runAll(recipe(COMPLETE, "upsert-type1.hql"))))
        .contains("MERGE_DUPLICATE_KEY", "id = 4711")
        .hasLineCount(1);
    assertThat(target("id")).isEmpty();
  }

  private void setVariables(String... more) throws Exception {
    session.setVariables(
        "recipe.",
        parse(
            "target=tgt",
            "source=src",
            "key=id",
            "hash=row_hash",
            "created=created",
            "since=DATE '2026-01-02'"));
    session.setVariables("recipe.", parse(more));
  }

  private void runUpToTheInsert(String dispatch, String upsert) throws Exception {
    session.runAll(
        recipe(dispatch, upsert).stream()
            .takeWhile(statement -> !statement.startsWith("INSERT INTO ${hivevar:recipe.target}"))
            .toList());
  }

  private void assertDispatched(List<String> inserts, List<String> updates) throws Exception {
    assertThat(sql("SELECT id FROM hive_merge_recipe_inserts"))
        .containsExactlyInAnyOrderElementsOf(inserts);
    assertThat(sql("SELECT id FROM hive_merge_recipe_updates"))
        .containsExactlyInAnyOrderElementsOf(updates);
  }

  private static List<String> recipe(String dispatch, String upsert) throws Exception {
    List<String> statements = new ArrayList<>();
    for (String script : List.of("transform.hql", dispatch, upsert)) {
      statements.addAll(HqlScript.statements(Servers.script("recipe/" + script)));
    }
    return statements;
  }
}
