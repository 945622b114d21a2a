package org.hivemerge.it.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.Change;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.Paused;
import org.hivemerge.it.RerunTest;
import org.hivemerge.it.Servers;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The server is killed in the middle of the apply step. This needs a server of its own. */
@Tag("exhaustive")
class CrashIT extends RerunTest {
  @Override
  public EmbeddedHive server() throws Exception {
    return Servers.start(Map.of());
  }

  @AfterEach
  @Override
  protected void disconnect() {
    hive.close();
  }

  @Test
  void nothingIsHalfWrittenAndNothingStaysLocked() throws Exception {
    Change change = new Change(this, 2);
    sql(
        "CREATE TABLE latest (id INT, name STRING, row_hash BIGINT) PARTITIONED BY (region STRING)"
            + ACID);
    sql("CREATE TABLE log (id INT)" + ACID);
    String insert = "INSERT INTO log VALUES (1)";

    // Three writers die: two after their files are written, and one while its tasks write them.
    HiveSession script = newSession();
    resumable(script, "script");
    Paused<?> inserting = new Paused<>(script, Point.EXECUTED, insert, () -> script.run(insert));
    HiveSession plain = newSession();
    Paused<?> type1 =
        new Paused<>(
            plain, Point.BEFORE_COMMIT, "MERGE", () -> merge(plain, "target=latest", "scd=1"));
    resumable("night");
    long before = bucketFiles();
    Paused<?> type2 =
        new Paused<>(session, Point.EXECUTED, "MERGE", this::merge, () -> bucketFiles() > before);

    // Tez in the server's own process reads merge_steps only with the jar on its classpath.
    hive.restart(Servers.JAR);
    for (Paused<?> victim : List.of(inserting, type1, type2)) {
      assertThatThrownBy(victim::resume).isInstanceOf(SQLException.class);
    }

    session = newSession();
    change.assertNotMade();
    resumable("night");
    assertThat(failure(this::merge))
        .contains("MERGE_CONFLICT", "still running in transaction")
        .hasLineCount(1);
    reconnect();
    assertThat(failure(() -> merge("target=latest", "scd=1")))
        .contains("MERGE_CONFLICT: Another merge", "in transaction")
        .hasLineCount(1);

    Fault.TIME_OUT.happen(hive);

    assertThat(merge("target=latest", "scd=1")).isEqualTo("3|0|3|0|0|0|0|0");
    assertThat(sql("SELECT id FROM latest")).containsExactlyInAnyOrder("1", "2", "3");
    resumable("night");
    assertThat(merge()).isEqualTo(Change.COUNTS);
    change.assertMade();
    resumable("script");
    assertThat(script(insert)).isEqualTo("r");
    assertThat(sql("SELECT id FROM log")).containsExactly("1");
    assertThat(
            asOperator(
                "SELECT a.state, b.run, count(*) FROM merge_steps a JOIN merge_steps b ON a.state = b.state WHERE a.run = 'night' GROUP BY a.state, b.run"))
        .containsExactlyInAnyOrder("done|night|1", "done|script|1", "settled|night|1");
  }

  private long bucketFiles() throws IOException {
    try {
      return targetFiles().stream()
          .filter(file -> file.getFileName().toString().startsWith("bucket_"))
          .count();
    } catch (UncheckedIOException movedWhileListed) {
      return 0;
    }
  }
}
