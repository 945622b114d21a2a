package org.hivemerge.core.adoption;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType.Kind;
import org.hivemerge.core.schema.TableSchema;

/**
 * Finds the conventions of an existing table in its names and its rows, so that merges continue it
 * as it is. It refuses where it is unsure, because a wrong guess would damage the table.
 */
public final class Adoption {
  private Adoption() {}

  /** Takes the DEFAULT expressions of the target's columns, by their names. */
  public static <E extends Exception> Proposal propose(
      MergeOptions options,
      TableSchema source,
      TableSchema target,
      Map<String, String> defaults,
      Survey<E> survey)
      throws E {
    Proposal proposal = new Proposal(options, source, target);
    List<Column> telling = tellingColumns(proposal);
    SurveyedValues values =
        new SurveyedValues(telling.isEmpty() ? Collections.emptyList() : survey.values(telling));
    BoundaryRule boundaryRule = new BoundaryRule(proposal, values);
    if (options.mode().keepsHistory()) {
      BoundaryScale boundaries = boundaryRule.find();
      FlagRule flagRule = new FlagRule(proposal, values);
      List<VersionGroup> versions = survey.versions(boundaries, flagRule.candidates());
      boundaryRule.confirm(boundaries, versions);
      FarOffRule farOffRule = new FarOffRule(proposal, boundaries, versions);
      farOffRule.findOpenEnd();
      flagRule.find(versions);
      new InclusiveEndRule(proposal, boundaries, values, versions).find();
      farOffRule.findFirstFrom();
    } else {
      boundaryRule.refuseHistory();
    }
    new IdRule(proposal, values, defaults).find();
    new AuditRule(proposal, values, defaults.keySet()).find();
    return proposal;
  }

  /** The columns whose type alone does not say what they hold. */
  private static List<Column> tellingColumns(Proposal proposal) {
    MergeOptions options = proposal.options();
    List<String> named =
        Arrays.asList(
            options.text(Option.VALID_FROM),
            options.text(Option.VALID_TO),
            options.text(Option.CURRENT),
            options.text(Option.VERSION_ID));
    List<Column> unexplained = proposal.unexplained(column -> true);
    List<Column> columns = new ArrayList<>(proposal.target.columns());
    columns.removeIf(column -> !unexplained.contains(column) && !named.contains(column.name()));
    columns.removeIf(
        column ->
            !EnumSet.of(Kind.TEXT, Kind.INTEGER, Kind.DECIMAL).contains(column.type().kind()));
    return columns;
  }
}
