package org.hivemerge.it.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real Beeline, called as the README calls it. */
class BeelineIT extends HiveTest {
  private record Run(int exitCode, List<String> lines) {
    String lastLines(int count) {
      return String.join("\n", lines.subList(Math.max(0, lines.size() - count), lines.size()));
    }
  }

  @BeforeEach
  void createTables() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "1|a", "2|b");
  }

  @Test
  @Tag("core")
  void printsTheCountsOrARefusalLast() throws Exception {
    Run merged = beeline(Servers.script("merge.hql"));

    assertThat(merged.exitCode()).as(merged.lastLines(20)).isZero();
    assertThat(merged.lastLines(12).replace(" ", ""))
        .contains(
            "|source_rows|copies_collapsed|inserted|updated|unchanged|deleted|suppressed|rejected|",
            "|3|1|2|0|0|0|0|0|");
    assertThat(target("id, name")).containsExactlyInAnyOrder("1|a", "2|b");

    stage(ID_NAME, "4711|a", "4711|b");
    Run refused = beeline(Servers.script("merge.hql"));

    assertThat(refused.exitCode()).isNotZero();
    assertThat(refused.lastLines(2)).contains("MERGE_DUPLICATE_KEY", "id = 4711");
    assertThat(refused.lines()).noneMatch(line -> line.startsWith("\tat "));
  }

  @Test
  @Tag("exhaustive")
  void endsWithTheConflictThatATaskFound() throws Exception {
    String apply = "${hivevar:hive_merge.apply};";
    String rival = "INSERT INTO " + database + ".tgt VALUES (2, 'r', 7, '2026-01-01', NULL);\n";
    Path script = Files.createTempFile(hive.folder(), "raced", ".hql");
    Files.writeString(
        script, Files.readString(Servers.script("merge.hql")).replace(apply, rival + apply));

    Run run = beeline(script);

    assertThat(run.exitCode()).isNotZero();
    assertThat(run.lastLines(3)).contains("MERGE_CONFLICT", "Key: 2");
    assertThat(target("id, name")).containsExactly("2|r");
  }

  @Test
  @Tag("exhaustive")
  void rerunsAScriptAndSaysWhatItSkips() throws Exception {
    Path script = Files.createTempFile(hive.folder(), "nightly", ".hql");
    Files.writeString(
        script,
        Files.readString(Servers.script("resumable.hql"))
            + """
        USE %s;
        INSERT INTO tgt (id) -- the first step
        VALUES (1);
        INSERT INTO tgt (id) VALUES (${hivevar:id});
        """
                .formatted(database));
    String ledger = "merge.ledger=" + hive.folder().resolve(database + "_ledger");

    assertThat(beeline(script, ledger, "merge.run=night", "id=oops").exitCode()).isNotZero();
    Run rerun = beeline(script, ledger, "merge.run=night", "id=2");

    assertThat(rerun.exitCode()).as(rerun.lastLines(20)).isZero();
    assertThat(rerun.lines())
        .filteredOn(line -> line.startsWith("| Step"))
        .singleElement()
        .asString()
        .contains("is skipped");
    assertThat(target("id")).containsExactlyInAnyOrder("1", "2");
  }

  private Run beeline(Path script, String... variables) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of("-i", Servers.script("install.hql").toString(), "-f", script.toString()));
    for (String option :
        List.of(
            "jar=" + Servers.JAR.toUri(),
            "target=" + database + ".tgt",
            "source=" + database + ".src",
            "key=id",
            "scd=2")) {
      arguments.addAll(List.of("--hivevar", "merge." + option));
    }
    for (String variable : variables) {
      arguments.addAll(List.of("--hivevar", variable));
    }
    Process process = hive.beeline("tester", arguments).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), output.lines().filter(line -> !line.isBlank()).toList());
  }
}
