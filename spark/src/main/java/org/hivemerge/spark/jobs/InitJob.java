package org.hivemerge.spark.jobs;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hivemerge.core.adoption.Adoption;
import org.hivemerge.core.adoption.Proposal;
import org.hivemerge.core.adoption.TargetDesign;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.columns.Trust;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Makes a target for a source, or adopts an existing one. Its result has a row for each step. */
final class InitJob {
  static final String APPLY = "apply";
  static final String PARTITION_BY = "partition_by";
  static final String OMIT = "omit";
  static final String KEEP = "keep";
  static final String TIME_TYPE = "time_type";

  private final Request request;
  private final OwnArguments arguments;
  private final JobSession session;
  private final MergeOptions options;
  private final TableSchema source;
  private final TargetDesign design;
  private final boolean applies;
  private final Result steps =
      new Result(
          Stream.of("item", "name", "value", "note")
              .map(Result::text)
              .collect(Collectors.toList()));

  InitJob(Request request) {
    this.request = request;
    arguments = request.arguments;
    session = new JobSession(request);
    options = session.options(TableSchema::properties);
    source = Lookup.table(session.catalog(), Option.SOURCE, options.source());
    design = new TargetDesign(options, source);
    applies = arguments.choice(APPLY, "false", "true").equals("true") && !options.dryRun();
  }

  JobResult run() {
    if (session.catalog().find(request.target) == null) {
      create();
    } else {
      adopt(Lookup.writableTarget(session.catalog(), request.target));
    }
    step(
        "applied",
        null,
        String.valueOf(applies),
        applies ? null : "Nothing has been changed. Add apply => true for that.");
    return new JobResult(steps);
  }

  private void create() {
    List<String> wanted =
        Stream.of(KEEP, PARTITION_BY, OMIT)
            .flatMap(name -> arguments.columns(name).stream())
            .collect(Collectors.toList());
    List<String> markers = design.deleteMarkers(wanted);
    List<String> dates = design.rowDates(wanted);
    TableSchema table =
        design.newTable(
            arguments.columns(PARTITION_BY),
            Stream.of(arguments.columns(OMIT), markers, dates)
                .flatMap(List::stream)
                .collect(Collectors.toList()),
            arguments.text(TIME_TYPE).isEmpty()
                ? null
                : arguments.choice(TIME_TYPE, "DATE", "TIMESTAMP", "BIGINT"));
    table
        .columns()
        .forEach(
            column ->
                step(
                    column.isPartition() ? "partition" : "column",
                    column.name(),
                    column.type().toString(),
                    null));
    markers.forEach(
        name ->
            step(
                "left_out",
                name,
                null,
                "Only delete_when uses it. If it holds data, name it in keep."));
    dates.forEach(
        name ->
            step(
                "left_out",
                name,
                null,
                "It only dates the source's rows. If it holds data, name it in keep."));
    table.properties().forEach((name, value) -> step("property", name, value, null));
    if (applies) {
      request.store.create(table);
    }
  }

  private void adopt(TableSchema target) {
    for (String name : Arrays.asList(PARTITION_BY, OMIT, KEEP, TIME_TYPE)) {
      if (!arguments.text(name).isEmpty()) {
        throw arguments.bad(name, "left out, because " + target + " exists");
      }
    }
    Proposal proposal =
        request.store.readAnew(
            tables ->
                Adoption.propose(
                    options,
                    source,
                    target,
                    session.catalog().defaults(target.name()),
                    new RowSurvey(
                        tables.scan(target.name(), null), target, new Key(target, options.key()))));
    Map<String, String> all = new HashMap<>(request.variables);
    all.putAll(proposal.variables());
    requireFitting(all, target);

    Map<String, String> evidence = new HashMap<>();
    proposal
        .conventions()
        .forEach(found -> evidence.put(found.option().toString(), found.evidence()));
    Map<String, String> properties = design.properties(proposal.variables());
    properties.forEach((name, value) -> step("property", name, value, evidence.get(name)));
    proposal.remarks().forEach(remark -> step("remark", null, null, remark));
    if (options.has(Option.HASH)) {
      step(
          "rehash",
          options.text(Option.HASH),
          null,
          "It fills the hash column, and adds it if it is missing. It adds no version.");
      if (applies) {
        SparkJob.REHASH.run(request.with(all));
      }
    }
    if (applies) {
      request.store.recordOf(target.name()).setProperties(properties);
    }
  }

  /** Before anything is altered, the planner itself says whether the tables fit. */
  private void requireFitting(Map<String, String> variables, TableSchema target) {
    Map<String, String> trial = new HashMap<>(variables);
    if (options.list(Option.HASH).stream().anyMatch(hash -> target.column(hash) == null)) {
      trial.put(Option.HASH.toString(), "none");
    }
    Merge unused =
        new Merge(
            new MergeOptions(session.given(trial, TableSchema::properties), session.start()),
            session.catalog(),
            Trust.FULL);
  }

  private void step(
      String item, @Nullable String name, @Nullable String value, @Nullable String note) {
    steps.add(Arrays.asList(item, name, value, note));
  }
}
