package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hivemerge.core.plan.Plans.add;
import static org.hivemerge.core.plan.Plans.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.schema.TableSchema.Kind;
import org.hivemerge.core.timeline.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MergePlanTest {
  private static final String SOURCE = "id int; name string";
  private static final String TARGET = SOURCE + "; row_hash bigint; valid_from date; valid_to date";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          target=nope                 | MERGE_BAD_OPTION      | db.nope
          source=nope                 | MERGE_BAD_OPTION      | db.nope
          key=nmae                    | MERGE_BAD_OPTION      | The nearest name is name
          key=row_hash                | MERGE_BAD_OPTION      | another option uses
          valid_from=valid_to         | MERGE_BAD_OPTION      | another option uses
          valid_from=starts           | MERGE_BAD_OPTION      | or none
          hash=digest                 | MERGE_BAD_OPTION      | digest
          scd=1 valid_to=valid_to     | MERGE_BAD_OPTION      | keeps history
          target=src source=tgt       | MERGE_BAD_TARGET      | not a full ACID table
          hash=id                     | MERGE_BAD_TARGET      | id is INT, but must be BIGINT
          valid_to=name               | MERGE_BAD_TARGET      | name is STRING
          valid_from=id key=name      | MERGE_BAD_TARGET      | must be DATE, like valid_to
          sequence=nmae               | MERGE_BAD_OPTION      | The nearest name is name
          sequence=id                 | MERGE_BAD_OPTION      | a column of the key
          sequence=id key=name        | MERGE_BAD_OPTION      | valid_from takes its values and is DATE
          sequence=name valid_from=none | MERGE_BAD_OPTION    | cannot be none with merge.sequence
          sequence=name oldest_event=7 | MERGE_BAD_OPTION     | merge.oldest_event is '7'
          current=name                | MERGE_BAD_TARGET      | must be BOOLEAN
          ignore=nmae                 | MERGE_BAD_OPTION      | The nearest name is name
          ignore=row_hash             | MERGE_BAD_OPTION      | another option uses
          open_end=7                  | MERGE_BAD_OPTION      | merge.open_end is '7'
          open_end=1970-01-01         | MERGE_BAD_OPTION      | must be before merge.open_end
          oldest_event=7              | MERGE_BAD_OPTION      | unless merge.sequence is set
          scope=id>7                  | MERGE_BAD_OPTION      | unless merge.snapshot is true
          max_delete=1                | MERGE_BAD_OPTION      | unless merge.snapshot is true
          snapshot=true max_delete=10 | MERGE_BAD_OPTION      | a share from 0 to 1
          scd=1                       | MERGE_SCHEMA_MISMATCH | set merge.scd to 2
          valid_from=none             | MERGE_SCHEMA_MISMATCH | db.tgt has valid_from
          """)
  void refusesOptionsThatDoNotFitTheTables(String options, String code, String words) {
    assertThatThrownBy(() -> plan(TARGET, SOURCE, options))
        .hasMessageStartingWith(code + ": ")
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          id int; surname string               | MERGE_SCHEMA_MISMATCH | db.src has surname, which db.tgt lacks. db.tgt has name
          id int; name string; valid_from date | MERGE_SCHEMA_MISMATCH | valid_from, which the merge fills in
          id date; name string                 | MERGE_SCHEMA_MISMATCH | id is DATE in db.src and INT in db.tgt
          name string                          | MERGE_BAD_OPTION      | db.src has no such column
          """)
  void refusesASourceThatDoesNotFitTheTarget(String source, String code, String words) {
    assertThatThrownBy(() -> plan(TARGET, source, ""))
        .hasMessageStartingWith(code + ": ")
        .hasMessageContaining(words);
  }

  @Test
  void refusesATargetThatHiveCouldNotMerge() {
    String wide =
        IntStream.range(0, 2000).mapToObj(i -> "; c" + i + " int").collect(Collectors.joining());
    assertThatThrownBy(() -> plan(TARGET + wide, SOURCE + wide, ""))
        .hasMessageContainingAll("MERGE_BAD_TARGET", "2005 columns, but the limit is 2000");
    assertThatThrownBy(() -> plan(TARGET + "; ${x} int", SOURCE + "; ${x} int", ""))
        .hasMessageContainingAll("MERGE_BAD_TARGET", "as a variable");
    assertThatThrownBy(() -> plan(TARGET + "; a array<int>", SOURCE + "; a array<int>", "key=a"))
        .hasMessageContainingAll("MERGE_BAD_OPTION", "nested");
  }

  @Test
  void hashesPartitionColumnsFirstAndThenInTheTargetsOrder() {
    MergePlan plan =
        plan(TARGET + "; city string PARTITION", "NAME string; city string; id int", "");

    assertThat(plan.judge(Set.of()).statements().get(Slot.JUDGE))
        .contains(
            "row_hash(IF(s.`city` = '__HIVE_DEFAULT_PARTITION__', NULL, s.`city`), s.`id`, s.`name`)");
  }

  @Test
  void leavesAloneASideTableThatItCannotRead() {
    assertThatThrownBy(
            () ->
                plan(
                    TARGET,
                    SOURCE,
                    "",
                    Plans.table("tgt__erased", Kind.FULL_ACID, SOURCE, Map.of())))
        .hasMessageContainingAll("MERGE_BAD_TARGET", "not Hive Merge's table");
    TableSchema later =
        Plans.table("tgt__events", Kind.FULL_ACID, SOURCE, Map.of("hive_merge.format", "2"));
    assertThatThrownBy(() -> plan(TARGET, SOURCE, "sequence=name", later))
        .hasMessageContainingAll("MERGE_BAD_TARGET", "needs a later Hive Merge");
  }

  @Test
  void aSnapshotMayDeleteExactlyItsShare() {
    MergePlan plan = plan(TARGET, SOURCE, "snapshot=true");
    Findings findings = add(new Findings(), "absent", 3, 0, null);
    findings.total("unchanged").covered = 30;
    assertThat(plan.sample(findings).progress()).contains("passed");

    findings.total("unchanged").covered = 29;
    assertThatThrownBy(() -> plan.fetch(findings))
        .hasMessageContainingAll("MERGE_TOO_MANY_DELETES", "3 of the 29", "0.11 or more");
  }

  @ParameterizedTest
  @EnumSource(Problem.class)
  void noRefusalShowsAKeyOrAValueIfAskedNotTo(Problem problem) {
    String example =
        "column id INT cannot hold 'secret' at key 'secret'" + Findings.FROM_BATCH + "monday)";
    Findings findings = add(new Findings(), Findings.label(problem), 1, 1, null, example);

    assertThatThrownBy(() -> plan(TARGET, SOURCE, "sequence=name").fetch(findings))
        .hasMessageContaining("secret");
    assertThatThrownBy(() -> plan(TARGET, SOURCE, "sequence=name show_keys=false").fetch(findings))
        .hasMessageStartingWith("MERGE_")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # stored      | written         | refused
          '1/east'      | '1/east '       | true
          '1/east '     | '1/east'        | true
          '1/west'      | '1/a,1/a  '     | true
          '1/east '     | '1/east ,1/a '  | false
          '1/east'      | '2/east '       | false
          '1/a,1/a '    | '1/a,1/a '      | false
          """)
  void refusesANewPartitionThatDiffersFromAnotherBySpacesAtItsEnd(
      String stored, String written, boolean refused) {
    MergePlan plan =
        plan(
            TARGET + "; n int PARTITION; p string PARTITION",
            SOURCE + "; n int; p string",
            "",
            Map.of(),
            Map.of("partitions", stored));
    Findings findings =
        add(
            new Findings(),
            Findings.NEW_PARTITION,
            0,
            0,
            null,
            written.replace('/', '\001').split(",", -1));
    if (refused) {
      assertThatThrownBy(() -> plan.sample(findings))
          .hasMessageContainingAll("MERGE_LOSSY_CAST", "column p", " '");
    } else {
      assertThat(plan.sample(findings).progress()).contains("passed");
    }
  }

  @Test
  void refusesATimeOptionThatOrcWouldChange() {
    assertThatThrownBy(() -> plan(TARGET, SOURCE, "as_of=1582-10-10"))
        .hasMessageStartingWith("MERGE_LOSSY_CAST: merge.as_of");
  }

  @Test
  void keepsTextAsText() {
    assertThat(Sql.text("it's \\ ${x};\n")).isEqualTo("'it\\'s \\\\ $\\173x}\\073\\012'");
    assertThat(Sql.name("a`b")).isEqualTo("`a``b`");
  }

  @Test
  void writesNothingForADryRunOrAnUnchangedBatch() {
    Findings unchanged = new Findings();
    add(unchanged, "unchanged", 2, 3, null);

    for (MergePlan plan : List.of(plan(TARGET, SOURCE, ""), plan(TARGET, SOURCE, "dry_run=true"))) {
      assertThat(plan.fetch(unchanged).statements()).isEmpty();
      assertThat(plan.apply(unchanged, "true", "true", "true").statements())
          .containsOnlyKeys(Slot.REPORT);
    }
    MergePlan dryRun = plan(TARGET, SOURCE, "dry_run=true");
    assertThat(dryRun.fetch(twoNewKeys()).statements()).isEmpty();
    assertThat(dryRun.apply(twoNewKeys(), "true", "true", "true").statements())
        .containsOnlyKeys(Slot.REPORT);
  }

  @ParameterizedTest
  @CsvSource({"1, 30", "3, 30", "2, 31"})
  void refusesASecondReadThatDiffersFromTheFirst(long rows, String hashSum) {
    Findings findings = twoNewKeys();
    add(findings, "fetched", rows, rows, hashSum);

    assertThatThrownBy(() -> plan(TARGET, SOURCE, "").apply(findings, "true", "true", "true"))
        .hasMessageStartingWith("MERGE_CONFLICT: db.src changed");
  }

  @Test
  void reportsACauseBeforeTheProblemThatItBringsAbout() {
    Findings findings = new Findings();
    add(findings, "duplicate_key", 3, 6, null, "7", "9");
    MergePlan plan = plan(TARGET, SOURCE, "");
    assertThatThrownBy(() -> plan.fetch(findings))
        .hasMessageStartingWith(
            "MERGE_DUPLICATE_KEY: db.src has different rows for 3 keys, such as id = 7, 9.");

    add(findings, "lossy_cast", 1, 1, null, "column id INT cannot hold 'null' at key NULL");
    assertThatThrownBy(() -> plan.fetch(findings))
        .hasMessageContainingAll("MERGE_LOSSY_CAST", "Sqoop", "serialization.null.format");
  }

  private static Findings twoNewKeys() {
    Findings findings = new Findings();
    add(findings, "insert", 2, 2, null);
    add(findings, "add", 2, 2, "30");
    return findings;
  }
}
