package org.hivemerge.it.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.Test;

class FunctionsIT extends HiveTest {
  @Test
  void everyFunctionDescribesItselfWithAnExampleThatHolds() throws Exception {
    List<String> functions = functionsCreatedBy("install.hql");
    assertThat(functions).contains("row_hash", "row_hash128", "dispatch");
    assertThat(functionsCreatedBy("install-permanent.hql")).isEqualTo(functions);

    // The example of merge_resumable shows its user's own token and folder.
    for (String function :
        functions.stream().filter(name -> !name.equals("merge_resumable")).toList()) {
      List<String> description = sql("DESCRIBE FUNCTION EXTENDED " + function);
      int example = description.indexOf("Example:") + 1;
      assertThat(description.get(example)).contains("> SELECT " + function + "(");
      String query = description.get(example).replaceAll("^\\s*> |;$", "");

      assertThat(String.join(" ", session.run(query).get(0)))
          .isEqualTo(description.get(example + 1).trim());
    }
  }

  @Test
  void wrongArgumentsAreRejectedWhileCompiling() {
    for (String call :
        List.of(
            "row_hash()",
            "row_hash128()",
            "dispatch(1L)",
            "dispatch(1L, 2L, 3L)",
            "dispatch(1.5, 2L)",
            "dispatch(array(1), 2L)",
            "dispatch(row_hash(1), row_hash128(1))",
            "merge_phase()",
            "merge_phase('nope')",
            "merge_phase(1)",
            "merge_rule(1L)",
            "merge_rule('rule=merge', named_struct('side', 'source', 'cells', array(1L)), 1)",
            "merge_order()",
            "merge_order(array(1))",
            "merge_search(1)",
            "merge_vectorized('a')",
            "merge_resumable(1)",
            "merge_loss('a', 1)",
            "merge_loss('a', array(1), 1)",
            "merge_guard(true)",
            "merge_guard(1, 'a')")) {
      assertThat(failure(() -> sql("EXPLAIN SELECT " + call)))
          .contains(
              "Error while compiling", "MERGE_BAD_OPTION: " + call.substring(0, call.indexOf('(')));
    }
  }

  @Test
  void dispatchNamesTheActionForEachPairOfHashes() throws Exception {
    for (String type : List.of("BIGINT", "STRING")) {
      stage(
          "id INT, new_hash %s, old_hash %1$s".formatted(type),
          "1|7|\\N",
          "2|\\N|7",
          "3|7|8",
          "4|7|7",
          "5|\\N|\\N",
          "6|0|\\N");

      assertThat(sql("SELECT id, action FROM src LATERAL VIEW dispatch(new_hash, old_hash) d"))
          .containsExactlyInAnyOrder("1|insert", "2|delete", "3|update", "4|unchanged", "6|insert");
    }
    assertThat(sql("SELECT dispatch(1L, NULL)")).containsExactly("insert");
    assertThat(sql("SELECT dispatch(1, 1L)")).containsExactly("unchanged");
  }

  @Test
  void functionsOutliveTheSessionThatFirstUsedThem() throws Exception {
    stage("text STRING", "2026-01-05 06:30:00");
    String query = "SELECT max(merge_loss('c', text, CAST(text AS %s))) FROM " + database + ".src";
    try (HiveSession earlier = hive.connect("earlier")) {
      earlier.install(Servers.HOME);
      earlier.run(query.formatted("STRING"));
    }

    // Dates need classes that the earlier session had no use for.
    assertThat(sql(query.formatted("DATE"))).containsExactly("c cannot hold '2026-01-05 06:30:00'");
  }

  private static List<String> functionsCreatedBy(String script) throws Exception {
    return Pattern.compile("CREATE (?:TEMPORARY )?FUNCTION (\\w+)")
        .matcher(Files.readString(Servers.script(script)))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
