package org.hivemerge.core.columns;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.timeline.CellRoles;
import org.hivemerge.core.values.Cells;

/**
 * The columns whose values the rule sees, as {@link Cells}. Most merges have none. Without a
 * sequence or patches, only the overwritten columns are carried, so the rows stay narrow.
 */
public final class Carried implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Carried NONE = new Carried();

  private final List<Column> places;
  private final Set<Column> columns = new LinkedHashSet<>();
  private final StringBuilder letters = new StringBuilder();
  private final boolean isWhole;

  /**
   * Chooses the columns.
   *
   * @param isWhole true if the rule puts whole rows together, which no source row need match
   */
  public Carried(Target target, Batch batch, boolean isWhole) {
    this.isWhole = isWhole;
    Set<Column> wanted = new HashSet<>(batch.absent());
    batch.casts().forEach(cast -> wanted.add(cast.target()));
    target.key().columns().forEach(wanted::remove);
    // The memory knows a value by its column's place, which a renamed or added column leaves alone.
    places = target.table().inLastingOrder();
    if (!isWhole) {
      wanted.removeIf(
          column ->
              target.roleOf(column) == CellRoles.COMPARED
                  || target.roleOf(column) == CellRoles.IGNORED);
      places.retainAll(wanted);
    }
    for (Column column : places) {
      letters.append(wanted.contains(column) ? target.roleOf(column) : CellRoles.UNUSED);
      if (wanted.contains(column)) {
        columns.add(column);
      }
    }
  }

  private Carried() {
    places = Collections.emptyList();
    isWhole = false;
  }

  public boolean isWhole() {
    return isWhole;
  }

  public boolean exist() {
    return !places.isEmpty();
  }

  /** A column for each cell, be it carried or not. */
  public List<Column> places() {
    return Collections.unmodifiableList(places);
  }

  public List<Column> columns() {
    return Collections.unmodifiableList(new ArrayList<>(columns));
  }

  public boolean holds(Column column) {
    return columns.contains(column);
  }

  /** The letters of their {@link CellRoles}. */
  public String roles() {
    return letters.toString();
  }
}
