package org.hivemerge.it.review;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Diffs and changes of seeded batches, against the tables before and after the merge. */
public class RandomDiffsIT extends ReviewTest {
  @Test
  void aDiffOfLateEventsIsTheDifferenceThatTheMergeThenMakes() throws Exception {
    compare(Shape.EVENTS);
  }

  @Tag("exhaustive")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "EVENTS")
  void soIsAnyOther(Shape shape) throws Exception {
    compare(shape);
  }

  private void compare(Shape shape) throws Exception {
    Feed feed = new Feed(shape, shape.name().hashCode());
    create("tgt", shape);
    stage(Feed.COLUMNS, feed.batch(0, 10));
    merge(feed.options(0));
    Daybook before = new Daybook(this, shape, "tgt");
    Object version = targetVersion();
    stage(Feed.COLUMNS, feed.batch(shape == Shape.EXTRACTS ? 10 : 5, 15));
    options.put("limit", "1000");

    Shown diff = show("diff.hql", feed.options(10));

    assertThat(targetVersion()).isEqualTo(version);
    options.remove("limit");
    merge(feed.options(10));
    Daybook after = new Daybook(this, shape, "tgt");
    assertThat(diff.rows())
        .hasSizeGreaterThan(40)
        .containsExactlyInAnyOrderElementsOf(before.diffTo(after));
    assertThat(diff.counts()).containsExactlyInAnyOrderElementsOf(Daybook.countsOf(diff.rows()));
    if (shape.keepsHistory()) {
      assertThat(
              show("changes.hql", "since=" + Feed.day(3), "until=" + Feed.day(12), "limit=1000")
                  .rows())
          .isNotEmpty()
          .containsExactlyElementsOf(after.changes(3, 12));
    }
  }
}
