package org.hivemerge.core.sidetables;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;

/** What a new side table is created with. It is part of the stored format. */
public final class Definition {
  private final TableName name;
  private final List<Column> columns;
  private final String comment;
  private final Map<String, String> properties;

  Definition(TableName name, List<Column> columns, String comment, Map<String, String> properties) {
    this.name = name;
    this.columns = columns;
    this.comment = comment;
    this.properties = properties;
  }

  public TableName name() {
    return name;
  }

  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  public String comment() {
    return comment;
  }

  public Map<String, String> properties() {
    return Collections.unmodifiableMap(properties);
  }
}
