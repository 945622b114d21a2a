package org.hivemerge.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A change stream, whose memory of events one user creates and another continues. */
class EventsIT extends ClusterTest {
  private static final String EVENT = "id INT, name STRING, op STRING, seq INT";
  private static final String[] OPTIONS = {
    "scd=2", "sequence=seq", "delete_when=op = 'd'", "new_columns=ignore"
  };

  @Test
  void lateAndRepeatedEventsFindTheirPlace() throws Exception {
    alice.run(
        "CREATE TABLE tgt (id INT, name STRING, row_hash BIGINT, valid_from INT, valid_to INT)"
            + ACID);
    stage(EVENT, "1|a|u|5", "1|a|u|15", "2|a|d|9", "3|a|u|1");
    alice.merge(OPTIONS);

    stage(EVENT, "1|b|u|12", "2|a|u|7", "3|a|u|1");
    bob.merge(OPTIONS);

    assertThat(target("id, name, valid_from, valid_to"))
        .containsExactlyInAnyOrder("1|a|5|12", "1|b|12|15", "1|a|15|NULL", "2|a|7|9", "3|a|1|NULL");
  }
}
