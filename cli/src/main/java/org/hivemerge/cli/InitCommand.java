package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.cli.server.Result;
import org.hivemerge.cli.server.Server;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.TargetDesign;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hivesql.text.Sql;
import org.hivemerge.hivesql.upkeep.TargetDdl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Makes a target for a source, or adopts an existing one. */
@Command(
    name = "init",
    description =
        "Prints or creates a fitting target for a source, or adopts an existing one. Its properties keep the options, so that later commands need only --target.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  hive-merge init --target dw.customer --source stg.customer --key id --scd 2",
      "  hive-merge init --target dw.old --source stg.old --key id --scd 2 --valid-to end_date --apply"
    })
final class InitCommand extends ServerCommand {
  private static final int NO_SUCH_TABLE = 10001;

  /** The types that a version's boundaries can have. */
  enum TimeType {
    DATE,
    TIMESTAMP,
    BIGINT
  }

  @Option(
      names = "--apply",
      order = 10,
      description = "Run the statements, instead of only printing them.")
  boolean apply;

  @Option(
      names = "--partition-by",
      paramLabel = "COLUMNS",
      split = ",",
      order = 11,
      description = "Partition a new table by these columns.")
  List<String> partitions = new ArrayList<>();

  @Option(
      names = "--omit",
      paramLabel = "COLUMNS",
      split = ",",
      order = 12,
      description = "Leave these source columns out of a new table.")
  List<String> omitted = new ArrayList<>();

  @Option(
      names = "--keep",
      paramLabel = "COLUMNS",
      split = ",",
      order = 13,
      description = "Keep these columns in a new table, although only --delete-when uses them.")
  List<String> kept = new ArrayList<>();

  @Option(
      names = "--time-type",
      paramLabel = "TYPE",
      order = 14,
      description =
          "DATE, TIMESTAMP or BIGINT, for a new table. Default: TIMESTAMP, or BIGINT for a sequence of numbers.")
  @Nullable TimeType timeType;

  @Override
  int run(Server server) throws IOException, SQLException {
    String database = server.query("SELECT current_database() AS name").text(0, "name");
    TableName name = GivenOptions.targetOf(options(), database);
    TableSchema target = describe(server, name);
    Map<String, String> properties = target == null ? Collections.emptyMap() : target.properties();
    MergeOptions options =
        new MergeOptions(new GivenOptions(options(), database, table -> properties), Instant.now());
    TableSchema source = describe(server, options.source());
    if (source == null) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION,
          "--source is " + options.source() + ", but there is no such table.");
    }
    TargetDesign design = new TargetDesign(options, source);
    String script =
        target == null ? create(server, design) : adopt(server, design, target, options.hash());
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("adopts", target != null);
    fields.put("applied", apply);
    fields.put("script", script);
    print(script + (apply ? "" : "\n-- Nothing has been run. Add --apply for that."), fields);
    return Exit.OK;
  }

  private String create(Server server, TargetDesign design) throws SQLException {
    List<String> markers = design.deleteMarkers(joined(kept, joined(partitions, omitted)));
    String create =
        TargetDdl.create(
            design.newTable(
                partitions, joined(omitted, markers), timeType == null ? null : timeType.name()));
    if (apply) {
      server.alterTarget(create);
    }
    return create
        + ";"
        + (markers.isEmpty()
            ? ""
            : "\n-- Left out, because only --delete-when uses them: "
                + String.join(", ", markers)
                + ". If one holds data, add --keep for it.");
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toList());
  }

  private String adopt(
      Server server, TargetDesign design, TableSchema target, @Nullable String hash)
      throws IOException, SQLException {
    if (!partitions.isEmpty() || !omitted.isEmpty() || !kept.isEmpty() || timeType != null) {
      throw usage(
          target + " exists, so --partition-by, --omit, --keep and --time-type have no effect.");
    }
    Map<String, String> inferred = design.inferredFor(target);
    Map<String, String> all = new LinkedHashMap<>(options());
    all.putAll(inferred);
    // Before anything is altered, the planner itself says whether the tables fit.
    Map<String, String> trial = new LinkedHashMap<>(all);
    if (hash != null && target.column(hash) == null) {
      trial.put("merge.hash", "none");
    }
    server.runScript("plan.hql", trial);
    String alter = TargetDdl.setProperties(target.name(), design.properties(inferred));
    if (apply) {
      if (hash != null) {
        server.runScript("rehash.hql", all);
      }
      server.alterTarget(alter);
    }
    return alter
        + ";"
        + (hash != null
            ? "\n-- rehash.hql fills the hash column, and adds it if it is missing. It adds no version."
            : "");
  }

  /** Returns null if there is no such table. */
  private static @Nullable TableSchema describe(Server server, TableName name) throws SQLException {
    Result described;
    try {
      described = server.query("DESCRIBE " + Sql.name(name));
    } catch (SQLException e) {
      if (e.getErrorCode() == NO_SUCH_TABLE) {
        return null;
      }
      throw e;
    }
    List<Column> columns = new ArrayList<>();
    // An empty row comes before the partition columns are listed again.
    for (int row = 0;
        row < described.rows.size() && !described.text(row, "data_type").trim().isEmpty();
        row++) {
      columns.add(
          new Column(
              described.text(row, "col_name").trim(),
              ColumnType.parse(described.text(row, "data_type"))));
    }
    Map<String, String> properties = new HashMap<>();
    Result shown = server.query("SHOW TBLPROPERTIES " + Sql.name(name));
    for (int row = 0; row < shown.rows.size(); row++) {
      properties.put(shown.text(row, "prpt_name"), shown.text(row, "prpt_value"));
    }
    return new TableSchema(name, TableSchema.Kind.OTHER_TABLE, columns, properties, 0);
  }
}
