package org.hivemerge.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.hivemerge.hive.client.HqlScript;
import org.hivemerge.it.Change;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Scripts, written plans and functions that did not come with the jar. */
@Tag("core")
class MixedReleasesIT extends HiveTest {
  @Test
  void eachIsRefusedWithWhatToReplace() throws Exception {
    Change change = new Change(this, 1);
    String script = Files.readString(Servers.script("merge.hql"));
    String plan = run("plan.hql").get(0);

    assertRefusedAs("chained", script, "Replace all scripts");
    assertRefusedAs("version 999", script, "Replace the jar");
    assertRefusedAs("new", plan, "Write it anew");
    sql("DROP TEMPORARY FUNCTION merge_describe");
    assertRefused("MERGE_RELEASE_MISMATCH", List.of("install.hql"));
    change.assertNotMade();

    session.install(Servers.HOME);
    assertThat(merge()).isEqualTo(Change.COUNTS);
  }

  /** Runs a script whose first line has the value that another release gives it. */
  private void assertRefusedAs(String version, String script, String remedy) throws Exception {
    setOptions();
    List<String> statements =
        HqlScript.statements(script.replaceFirst("phase=version \\d+", "phase=" + version));
    assertThat(failure(() -> session.runAll(statements)))
        .contains("MERGE_RELEASE_MISMATCH: ", remedy)
        .hasLineCount(1);
  }
}
