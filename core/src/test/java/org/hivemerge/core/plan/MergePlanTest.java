package org.hivemerge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.Column.Layout;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.schema.TableSchema.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    assertThatThrownBy(() -> plan(TARGET + " PARTITION", SOURCE, ""))
        .hasMessageContainingAll("MERGE_BAD_TARGET", "partitioned or bucketed by valid_to");
    assertThatThrownBy(() -> plan(TARGET + "; ${x} int", SOURCE + "; ${x} int", ""))
        .hasMessageContainingAll("MERGE_BAD_TARGET", "as a variable");
    assertThatThrownBy(() -> plan(TARGET + "; a array<int>", SOURCE + "; a array<int>", "key=a"))
        .hasMessageContainingAll("MERGE_BAD_OPTION", "nested");
  }

  @Test
  void hashesPartitionColumnsFirstAndThenInTheTargetsOrder() {
    MergePlan plan =
        plan(TARGET + "; city string PARTITION", "NAME string; city string; id int", "");

    assertThat(plan.judge().statements().get(Step.JUDGE))
        .contains("row_hash(s.`city`, s.`id`, s.`name`)");
  }

  @Test
  void keepsTextAsText() {
    assertThat(Sql.text("it's \\ ${x};\n")).isEqualTo("'it\\'s \\\\ $\\173x}\\073\\012'");
    assertThat(Sql.name("a`b")).isEqualTo("`a``b`");
  }

  @Test
  void writesNothingForADryRunOrAnUnchangedBatch() {
    Findings unchanged = new Findings();
    unchanged.add("unchanged", 2, 3, null);

    for (MergePlan plan : List.of(plan(TARGET, SOURCE, ""), plan(TARGET, SOURCE, "dry_run=true"))) {
      assertThat(plan.fetch(unchanged).statements()).isEmpty();
      assertThat(plan.apply(unchanged, "true").statements()).containsOnlyKeys(Step.REPORT);
    }
    MergePlan dryRun = plan(TARGET, SOURCE, "dry_run=true");
    assertThat(dryRun.fetch(twoNewKeys()).statements()).isEmpty();
    assertThat(dryRun.apply(twoNewKeys(), "true").statements()).containsOnlyKeys(Step.REPORT);
  }

  @ParameterizedTest
  @CsvSource({"1, 30", "3, 30", "2, 31"})
  void refusesASecondReadThatDiffersFromTheFirst(long rows, String hashSum) {
    Findings findings = twoNewKeys();
    findings.add("fetched", rows, rows, hashSum);

    assertThatThrownBy(() -> plan(TARGET, SOURCE, "").apply(findings, "true"))
        .hasMessageStartingWith("MERGE_CONFLICT: db.src changed");
  }

  @Test
  void reportsACauseBeforeTheProblemThatItBringsAbout() {
    Findings findings = new Findings();
    findings.add("duplicate_key", 3, 6, null, "7", "9");
    MergePlan plan = plan(TARGET, SOURCE, "");
    assertThatThrownBy(() -> plan.fetch(findings))
        .hasMessageStartingWith(
            "MERGE_DUPLICATE_KEY: db.src has different rows for 3 keys, such as id = 7, 9.");

    findings.add("lossy_cast", 1, 1, null, "column id INT cannot hold 'null' at key NULL");
    assertThatThrownBy(() -> plan.fetch(findings))
        .hasMessageContainingAll("MERGE_LOSSY_CAST", "Sqoop", "serialization.null.format");
  }

  private static Findings twoNewKeys() {
    Findings findings = new Findings();
    findings.add("insert", 2, 2, null);
    findings.add("add", 2, 2, "30");
    return findings;
  }

  private static MergePlan plan(String target, String source, String moreOptions) {
    Map<String, String> options = new HashMap<>();
    for (String option :
        ("target=tgt source=src key=id scd=2 " + moreOptions).trim().split(" ", -1)) {
      options.put("merge." + option.split("=", 2)[0], option.split("=", 2)[1]);
    }
    List<TableSchema> tables =
        List.of(table("tgt", Kind.FULL_ACID, target), table("src", Kind.OTHER_TABLE, source));
    Catalog catalog =
        new Catalog() {
          @Override
          public String currentDatabase() {
            return "db";
          }

          @Override
          public boolean checksConstraintsTooEarly(TableName name) {
            return false;
          }

          @Override
          public TableSchema find(TableName name) {
            return tables.stream()
                .filter(table -> table.name().equals(name))
                .findAny()
                .orElse(null);
          }
        };
    return new MergePlan(
        new MergeOptions(options, "db", Instant.EPOCH), catalog, new WorkTables("db", 1));
  }

  private static TableSchema table(String name, Kind kind, String definitions) {
    List<Column> columns = new ArrayList<>();
    for (String definition : definitions.split("; ", -1)) {
      String[] words = definition.split(" ", -1);
      Layout layout = words.length > 2 ? Layout.valueOf(words[2]) : Layout.PLAIN;
      columns.add(new Column(words[0], ColumnType.parse(words[1]), layout));
    }
    return new TableSchema(new TableName("db", name), kind, columns);
  }
}
