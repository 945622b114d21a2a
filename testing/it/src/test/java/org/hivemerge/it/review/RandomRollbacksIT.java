package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded batches, of which one is bad, against a table that never gets that one. */
@Tag("exhaustive")
public class RandomRollbacksIT extends ReviewTest {
  private Feed feed;

  @ParameterizedTest
  @EnumSource(
      names = {"INCREMENTS", "SNAPSHOTS", "EXTRACTS", "EVENTS", "LOG_OF_PATCHES", "DIMENSION"})
  void aRollbackAndTheRemainingBatchesEqualNeverHavingLoadedTheBadOne(Shape shape)
      throws Exception {
    feed = new Feed(shape, shape.name().hashCode());
    String[] monday = feed.batch(0, 10);
    String[] tuesday = feed.batch(10, 20);
    String[] wednesday = feed.batch(20, 30);
    create("tgt", shape);
    create("spared", shape);
    load("spared", monday, 0);
    load("tgt", monday, 0);
    load("tgt", tuesday, 10);
    load("tgt", wednesday, 20);
    List<String> usedIds = shape == Shape.DIMENSION ? target("sk") : List.of();

    assertThat(run("rollback.hql", "since=" + Feed.day(10)).get(0))
        .matches("([1-9]\\d*\\|){3}\\d+");

    assertSameRows(shape);
    if (shape == Shape.DIMENSION) {
      List<String> kept = target("sk");
      usedIds = usedIds.stream().filter(id -> !kept.contains(id)).toList();
    }
    load("spared", wednesday, 20);
    load("tgt", wednesday, 20);
    assertSameRows(shape);
    if (shape == Shape.DIMENSION) {
      assertThat(target("sk")).doesNotHaveDuplicates().doesNotContainAnyElementsOf(usedIds);
    }
  }

  /** The only place that merges. */
  private void load(String table, String[] rows, int day) throws Exception {
    stage(Feed.COLUMNS, rows);
    merge(
        Stream.concat(Stream.of(feed.options(day)), Stream.of("target=" + table))
            .toArray(String[]::new));
  }

  private void assertSameRows(Shape shape) throws SQLException {
    assertThat(new Daybook(this, shape, "tgt").rows())
        .containsExactlyInAnyOrderElementsOf(new Daybook(this, shape, "spared").rows());
    if (shape.options().containsKey("sequence")) {
      String events = "SELECT DISTINCT key_digest, event_order, event_time, event_hash FROM ";
      assertThat(sql(events + "tgt__events"))
          .containsExactlyInAnyOrderElementsOf(sql(events + "spared__events"));
    }
  }
}
