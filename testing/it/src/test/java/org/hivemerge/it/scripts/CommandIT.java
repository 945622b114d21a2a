package org.hivemerge.it.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.hivemerge.it.Paused;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.it.Shell.Ended;
import org.hivemerge.ledger.files.Ledger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** scripts/hive-merge, from the unpacked archive. DocsIT runs its ordinary uses. */
class CommandIT extends RerunTest {
  private static Shell shell;

  @BeforeEach
  void unpack() throws Exception {
    if (shell == null) {
      shell = new Shell(hive);
    }
  }

  @Test
  void initPrintsUntilItIsToldToApplyAndRunTellsARefusalFromAFailure() throws Exception {
    Path rows =
        stage(
            "id INT, `order` STRUCT<`date`:INT>, region STRING, op STRING",
            "1|7|east|it's",
            "2|7|east|I");
    String init =
        "init --target TGT --source src --key id --scd 1 --partition-by Region --delete-when \"op = 'it\\\\'s'\"";
    assertThat(command(init).out())
        .contains("CREATE TABLE", "PARTITIONED BY (`region` STRING)", "--keep", "Add --apply")
        .doesNotContain("`op`");
    assertThat(sql("SHOW TABLES")).containsExactly("src");
    assertThat(command(init + " --apply").exitCode()).isZero();

    Ended merged = command("run --target tgt --json");
    assertThat(merged.out().trim())
        .isEqualTo(
            "{\"source_rows\":2,\"copies_collapsed\":0,\"inserted\":1,\"updated\":0,\"unchanged\":1,\"deleted\":0,\"suppressed\":0,\"rejected\":0}");
    assertThat(merged.err()).contains("Comparing ", "The batch passed all checks");

    write(rows, "4711|1|a|I", "4711|2|a|I");
    Ended refused = command("run --target tgt --show-keys=false --json");
    assertThat(refused.exitCode()).isEqualTo(3);
    assertThat(refused.out())
        .startsWith("{\"error\":{\"refused\":true,\"code\":\"MERGE_DUPLICATE_KEY\"")
        .doesNotContain("4711");
    Ended failed = command("run --target tgt --delete-when 'no_such_function(op)'");
    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err()).contains("no_such_function").doesNotContain("\tat ");
  }

  @Test
  void saysWhatTheArchiveOrTheDatabaseLacks() throws Exception {
    assertThat(shell.run("scripts/hive-merge run --targt t").exitCode()).isEqualTo(2);
    assertThat(shell.run("scripts/hive-merge init --target t --url \"$URL\"").err())
        .contains("Give --jar");
    assertThat(shell.run("scripts/hive-merge run --target t --url \"$URL\"").err())
        .contains("Give --jar");
    assertThat(shell.run("scripts/hive-merge demo").err()).contains("Run it from a checkout");
  }

  @Test
  @Tag("exhaustive")
  void eraseSaysWhetherTheRowsAreGoneAndReadmitsAndCheckNamesFaults() throws Exception {
    createTarget(ID_NAME + HISTORY);
    sql("INSERT INTO tgt (id, valid_from) VALUES (1, '2026-01-01'), (2, '2026-01-01')");
    stage("id INT", "1");
    String list = "erase --target tgt --source src --key id";

    assertThat(command(list).out()).containsPattern("listed_keys +erased_rows.*\n1 +1 +0 +1");
    assertThat(command("erase --target tgt --status").exitCode()).isEqualTo(4);
    assertThat(command(list + " --readmit --json").out()).contains("{\"readmitted_keys\":1}");
    Ended checked = command("check --target tgt --key id --json");

    assertThat(checked.exitCode()).isEqualTo(4);
    assertThat(checked.out())
        .contains(
            "{\"faults\":[{\"fault\":\"stale_hash\",\"keys_in_all\":1,\"faulty_key\":\"2\"}],\"settings\":[{\"verdict\":\"suits\"");
  }

  @Test
  @Tag("exhaustive")
  void aLongStatementShowsThatItIsStillWorking() throws Exception {
    createTarget("id INT, row_hash BIGINT");
    stage("id INT", "1");
    String slow = "reflect('java.lang.Thread', 'sleep', id * 10500L) = 'x'";

    Ended ended =
        command(
            "run --target tgt --source src --key id --scd 1 --dry-run --delete-when \""
                + slow
                + "\"");

    assertThat(ended.exitCode()).as(ended.err()).isZero();
    assertThat(ended.err()).contains("still working, ");
  }

  @Test
  @Tag("exhaustive")
  void stepsListsMarksAndResets() throws Exception {
    resumable("it's night");
    sql("SET hivevar:merge.step=create");
    sql("CREATE TABLE made (id INT)");
    String steps = "steps --ledger '" + ledger + "' --run \"it's night\"";

    assertThat(command(steps + " --redo create").out()).containsPattern("it's night +create +redo");
    assertThat(command(steps + " --reset --json").out().trim()).isEqualTo("{\"steps\":[]}");
  }

  @Test
  @Tag("exhaustive")
  void valuesArriveAsTypedAndASkippedRunSaysSo() throws Exception {
    createTarget("id INT, row_hash BIGINT");
    stage("id INT, op STRING", "1|I", "2|--");
    String token = "load--monday; it's \"$5\"\n\n# of {x}\\";
    String predicate = "-- Don't keep these.\n # Nor these.\nop IN ('\\\\', '--') -- or others";
    String run = "run --target tgt --source src --key id --scd 1 --json --ledger " + quoted(ledger);
    String night = run + " --run " + quoted(token) + " --delete-when " + quoted(predicate);
    String counts =
        "{\"source_rows\":2,\"copies_collapsed\":0,\"inserted\":1,\"updated\":0,\"unchanged\":1,\"deleted\":0,\"suppressed\":0,\"rejected\":0";

    assertThat(command(night).out().trim()).isEqualTo(counts + "}");
    assertThat(command(night).out().trim()).isEqualTo(counts + ",\"skipped\":true}");

    Ledger records = new Ledger(ledger, new Configuration());
    assertThat(records.stepsIn(records.folderOf(token))).hasSize(1);
    Ended expanded = command(run + " --step 'a${system:user.name}'");
    assertThat(expanded.exitCode()).isEqualTo(3);
    assertThat(expanded.err()).contains("MERGE_BAD_OPTION", "merge.step");
  }

  @Test
  void aRefusalAfterTheCommitIsAFailure() throws Exception {
    createTarget("id INT, row_hash BIGINT");
    stage("id INT", "1");
    Path gate = hive.folder().resolve(database + "-gate");
    Path pause =
        Files.write(
            hive.folder().resolve(database + "-pause.hql"),
            List.of(
                "ADD JAR " + Servers.HOME.resolve("testing/it/target/faults.jar").toUri() + ";",
                "SET hive.exec.driver.run.hooks=org.hivemerge.faults.FaultHook;",
                "SET hivevar:fault.gate=" + gate + ";",
                "SET hivevar:fault.COMMITTED=PAUSE MERGE;"));
    String url = hive.url().replace("default", database) + ";initFile=" + pause;
    Future<Ended> running =
        Paused.inBackground(
            () ->
                command(
                    "run --target tgt --source src --key id --scd 1 --json --run night --ledger %s --url %s"
                        .formatted(quoted(ledger), quoted(url))));
    Paused.await(() -> running.isDone() || Files.exists(gate));
    assertThat(gate).exists();
    Files.move(Path.of(ledger), Path.of(ledger + " moved"));
    Files.createFile(Path.of(ledger));
    Files.delete(gate);

    Ended ended = Paused.result(running);

    assertThat(target("id")).containsExactly("1");
    assertThat(ended.exitCode()).isEqualTo(1);
    assertThat(ended.out())
        .startsWith("{\"error\":{\"refused\":false,\"code\":\"MERGE_BAD_LEDGER\"")
        .contains("has committed");
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  private Ended command(String arguments) throws Exception {
    return shell.run(
        "HIVE_MERGE_URL="
            + hive.url().replace("default", database)
            + " HIVE_MERGE_JAR="
            + Servers.JAR.toUri()
            + " HIVE_MERGE_PASSWORD=unchecked scripts/hive-merge "
            + arguments);
  }
}
