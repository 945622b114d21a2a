package org.hivemerge.it.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Happening;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.OnHivesTables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random events in random batches against a naive model, with compactions in between. */
@Tag("exhaustive")
@OnHivesTables
public class RandomEventsIT extends HiveTest {
  private static final int KEYS = 3000;
  private static final int BATCHES = 4;

  @ParameterizedTest(name = "type {0}")
  @ValueSource(ints = {1, 2})
  void theTableDependsOnlyOnTheSetOfEvents(int type) throws Exception {
    load(type, Happening.inBatches(KEYS, BATCHES, new Random(type)), true);
  }

  @Test
  void oneKeyHasAHundredThousandEvents() throws Exception {
    Random random = new Random(3);
    List<List<Happening>> batches = List.of(new ArrayList<>(), new ArrayList<>());
    for (int time = 0; time < 100_000; time++) {
      batches
          .get(random.nextInt(3) / 2)
          .add(new Happening(7, time, 0, random.nextBoolean() ? "a" : "b"));
    }

    load(2, batches, false);
  }

  private void load(int type, List<List<Happening>> batches, boolean compact) throws Exception {
    createTarget(
        ID_NAME + ", row_hash BIGINT" + (type == 2 ? ", valid_from INT, valid_to INT" : ""));
    options.putAll(parse("scd=" + type, "sequence=seq, lsn", "delete_when=op = 'D'"));
    Path rows = stage(Happening.COLUMNS);
    Set<Happening> seen = new HashSet<>();
    for (int i = 0; i < batches.size(); i++) {
      if (compact && i > 1) {
        compact(i == 2 ? "minor" : "major");
      }
      Collections.shuffle(batches.get(i), new Random(i));
      write(rows, Happening.rows(batches.get(i)));
      seen.addAll(batches.get(i));
      merge();

      List<String> table = type == 2 ? history() : target("id, name");
      assertThat(table.stream().sorted().toList()).isEqualTo(Happening.model(seen, type));
    }
  }

  private void compact(String kind) throws Exception {
    sql("ALTER TABLE tgt COMPACT '" + kind + "'");
    sql("ALTER TABLE tgt__events COMPACT '" + kind + "'");
    Fault.COMPACT.happen(hive);
    Fault.CLEAN.happen(hive);
    assertThat(targetFiles())
        .as(kind)
        .anyMatch(
            file ->
                file.getFileName()
                    .toString()
                    .matches(kind.equals("major") ? "base_.*" : "delta_(\\d+)_(?!\\1)\\d+.*"));
  }
}
