package org.hivemerge.core.adoption;

import java.util.List;
import org.hivemerge.core.schema.Column;

/**
 * Sums up the rows of an existing table. Each call reads it once.
 *
 * @param <E> how that reading fails
 */
public interface Survey<E extends Exception> {
  List<ValueGroup> values(List<Column> columns) throws E;

  /** Takes the columns that may be the flag of the open version. */
  List<VersionGroup> versions(BoundaryScale boundaries, List<Column> flags) throws E;
}
