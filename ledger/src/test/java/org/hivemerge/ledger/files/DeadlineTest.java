package org.hivemerge.ledger.files;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeadlineTest {
  @Test
  void aUserCanOnlyShortenIt() {
    assertThat(Deadline.seconds("5")).isEqualTo(5);
    for (String wanted : new String[] {"", "21", "99999999999", "0", "-1", "1h"}) {
      assertThat(Deadline.seconds(wanted)).as(wanted).isEqualTo(20);
    }
  }
}
