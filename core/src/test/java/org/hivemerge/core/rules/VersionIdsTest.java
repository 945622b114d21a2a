package org.hivemerge.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hivemerge.core.rules.KeptKey.event;

import java.util.List;
import org.hivemerge.core.options.Mode;
import org.junit.jupiter.api.Test;

class VersionIdsTest {
  private final KeptKey key = new KeptKey(Mode.TYPE_2_EVENTS);

  @Test
  void theEarlierPartOfASplitVersionKeepsItsIdEvenIfItsStartMoves() {
    key.merge(List.of(event(5, 5, "aaxx"), event(15, 15, "aaxx"), event(20, 20, "caxx")));
    key.merge(List.of(event(12, 12, "baxx"), event(2, 2, "aaxx")));

    assertThat(key.rows())
        .containsExactly("aaxx[2,12)", "baxx[12,15)", "aaxx[15,20)", "caxx[20,null)");
    assertThat(key.ids()).containsExactly(1L, 3L, 4L, 2L);
  }

  @Test
  void aVersionThatALatePatchChangesKeepsItsId() {
    key.merge(List.of(event(1, 1, "aaxx"), event(5, 5, "b???")));
    key.merge(List.of(event(3, 3, "?c??")));

    assertThat(key.rows()).containsExactly("aaxx[1,3)", "acxx[3,5)", "bcxx[5,null)");
    assertThat(key.ids()).containsExactly(1L, 3L, 2L);
  }

  @Test
  void aVersionWhoseStartMovesLaterKeepsItsIdFromTheOneThatTakesItsPlace() {
    key.merge(List.of(event(1, 5, "aaxx"), event(3, 8, "aaxx")));
    key.merge(List.of(event(2, 5, "baxx")));

    assertThat(key.ids()).containsExactly(2L, 1L);
  }

  @Test
  void inType1AKeyKeepsItsIdUntilItIsDeleted() {
    KeptKey row = new KeptKey(Mode.TYPE_1_EVENTS);
    row.merge(List.of(event(1, null, "aaaa")));
    row.merge(List.of(event(2, null, "bbbb")));
    assertThat(row.ids()).containsExactly(1L);

    row.merge(List.of(event(3, null, null)));
    row.merge(List.of(event(4, null, "bbbb")));
    assertThat(row.ids()).containsExactly(2L);
  }
}
