package org.hivemerge.core.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.hivemerge.core.jobs.Warehouse;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.TableSchema;

/** A table to adopt, with the key id and further columns. Options are written as "a=b c=d". */
final class ExistingTable {
  final Map<String, String> defaults = new HashMap<>();

  private final Map<String, String> properties = new HashMap<>();
  private final String columns;
  private final String[] rows;
  private String source = "id int";

  ExistingTable(String columns, String... rows) {
    this.columns = "id int; " + columns;
    this.rows = rows;
  }

  ExistingTable adopted() {
    properties.put("merge.key", "id");
    return this;
  }

  ExistingTable withSource(String more) {
    source = "id int; " + more;
    return this;
  }

  Proposal propose(String options) {
    Warehouse warehouse = new Warehouse(columns, source, options);
    warehouse.add("tgt", TableSchema.Kind.WRITABLE, columns, properties);
    TableSchema target = warehouse.tables.get("tgt");
    return Adoption.propose(
        new MergeOptions(
            new GivenOptions(warehouse.variables, "db", table -> properties),
            Instant.parse("2026-06-01T00:00:00Z")),
        warehouse.tables.get("src"),
        target,
        defaults,
        new Rows(target, rows));
  }

  ExistingTable assertFinds(String options, String... conventions) {
    assertThat(propose(options).conventions())
        .map(found -> found.option().label() + "=" + found.value())
        .containsExactlyInAnyOrder(conventions);
    return this;
  }

  /** Checks that the option is asked for. */
  ExistingTable assertAsks(String options, String option, String... words) {
    return assertRefuses(options, "MERGE_BAD_OPTION: merge." + option + " is not set", words);
  }

  ExistingTable assertContradicts(String options, String option, String... words) {
    return assertRefuses(options, "MERGE_BAD_OPTION: merge." + option + " is '", words);
  }

  ExistingTable assertMixes(String options, String... words) {
    return assertRefuses(options, "MERGE_BAD_TARGET: db.tgt mixes", words);
  }

  ExistingTable assertRefuses(String options, String start, String... words) {
    assertThatThrownBy(() -> propose(options))
        .message()
        .startsWith(start)
        .hasLineCount(1)
        .satisfies(message -> assertThat(words).allMatch(message::contains, message));
    return this;
  }
}
