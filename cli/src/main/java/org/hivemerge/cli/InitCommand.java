package org.hivemerge.cli;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.adoption.Adoption;
import org.hivemerge.core.adoption.Convention;
import org.hivemerge.core.adoption.Proposal;
import org.hivemerge.core.adoption.TargetDesign;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.SurveySql;
import org.hivemerge.hive.sql.TargetDdl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Makes a target for a source, or adopts an existing one. */
@Command(
    name = "init",
    description =
        "Prints or creates a fitting target for a source, or adopts an existing one with the conventions that its rows show. Its properties keep the options, so that later commands need only --target.",
    footer = {
      "  hive-merge init --target dw.customer --source stg.customer --key id --scd 2",
      "  hive-merge init --target dw.old --source stg.old --key id --scd 2 --valid-to end_date --apply"
    })
final class InitCommand extends ServerCommand {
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
      description =
          "Keep these columns in a new table, although they only mark deletes or date the rows.")
  List<String> kept = new ArrayList<>();

  @Option(
      names = "--time-type",
      paramLabel = "TYPE",
      order = 14,
      description =
          "DATE, TIMESTAMP or BIGINT, for a new table. Default: what suits the column that dates the rows, or else TIMESTAMP.")
  @Nullable TimeType timeType;

  @Mixin FileFlags file = new FileFlags();

  @Override
  void checkFlags() {
    file.check(this);
  }

  @Override
  int run(Server server) throws IOException, SQLException {
    ServerTables tables = new ServerTables(server);
    NamedTarget named = new NamedTarget(tables, options());
    Map<String, String> variables = file.stage(server, options(), named);
    // A file's table ends with the session, so no property may name it.
    GivenOptions given =
        file.file == null
            ? new GivenOptions(options(), named.database, table -> named.properties())
            : GivenOptions.forTables(
                options(),
                named.name,
                FileFlags.tableBeside(named.name),
                table -> named.properties());
    MergeOptions options = new MergeOptions(given, Instant.now());
    TableSchema source = tables.describe(options.source());
    if (source == null) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          "--source is " + options.source() + ", but there is no such table.");
    }
    TargetDesign design = new TargetDesign(options, source);
    TableSchema target = named.schema;
    if (target == null) {
      report(false, Collections.emptyList(), Collections.emptyList(), create(server, design));
    } else {
      Proposal proposal =
          Adoption.propose(
              options, source, target, named.defaults, survey(tables, options, target));
      String script =
          adopt(
              server,
              design,
              target,
              variables,
              proposal.variables(),
              options.text(org.hivemerge.core.options.Option.HASH));
      report(true, proposal.conventions(), proposal.remarks(), script);
    }
    return Exit.OK;
  }

  private String create(Server server, TargetDesign design) throws SQLException {
    List<String> wanted = joined(kept, joined(partitions, omitted));
    List<String> markers = design.deleteMarkers(wanted);
    List<String> dates = design.rowDates(wanted);
    String create =
        TargetDdl.create(
            design.newTable(
                partitions,
                joined(omitted, joined(markers, dates)),
                timeType == null ? null : timeType.name()));
    if (apply) {
      server.alterTarget(create);
    }
    return create
        + ";"
        + leftOut(markers, "only --delete-when uses them")
        + leftOut(dates, "they only date the source's rows");
  }

  private static String leftOut(List<String> columns, String reason) {
    return columns.isEmpty()
        ? ""
        : "\n"
            + comment(
                String.format(
                    "Left out, because %s: %s. If one holds data, add --keep for it.",
                    reason, String.join(", ", columns)));
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).collect(Collectors.toList());
  }

  private SurveySql<SQLException> survey(
      ServerTables tables, MergeOptions options, TableSchema target) {
    if (!partitions.isEmpty() || !omitted.isEmpty() || !kept.isEmpty() || timeType != null) {
      throw usage(
          target + " exists, so --partition-by, --omit, --keep and --time-type have no effect.");
    }
    return new SurveySql<>(
        target.name(),
        new Key(target, options.key()),
        query -> tables.read(query, SurveySql.SETTINGS));
  }

  private String adopt(
      Server server,
      TargetDesign design,
      TableSchema target,
      Map<String, String> variables,
      Map<String, String> found,
      @Nullable String hash)
      throws IOException, SQLException {
    Map<String, String> all = new LinkedHashMap<>(variables);
    all.putAll(found);
    // Before anything is altered, the planner itself says whether the tables fit.
    Map<String, String> trial = new LinkedHashMap<>(all);
    if (hash != null && target.column(hash) == null) {
      trial.put("merge.hash", "none");
    }
    server.runScript("plan.hql", trial);
    String alter = TargetDdl.setProperties(target.name(), design.properties(found));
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

  private void report(boolean adopts, List<Convention> found, List<String> remarks, String script) {
    List<String> lines = new ArrayList<>();
    List<Map<String, String>> described = new ArrayList<>();
    for (Convention convention : found) {
      Map<String, String> fields = new LinkedHashMap<>();
      fields.put("option", convention.option().toString());
      fields.put("value", convention.value());
      fields.put("evidence", convention.evidence());
      described.add(fields);
      lines.add(
          comment(
              String.format(
                  "Found %s=%s. %s",
                  convention.option(), convention.value(), convention.evidence())));
    }
    remarks.forEach(remark -> lines.add(comment(remark)));
    lines.add(script);
    if (!apply) {
      lines.add(comment("Nothing has been run. Add --apply for that."));
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("adopts", adopts);
    fields.put("applied", apply);
    fields.put("script", script);
    fields.put("found", described);
    fields.put("remarks", remarks);
    print(String.join("\n", lines), fields);
  }

  private static String comment(String text) {
    return "-- " + Messages.oneLine(text);
  }
}
