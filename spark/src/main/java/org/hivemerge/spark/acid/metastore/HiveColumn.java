package org.hivemerge.spark.acid.metastore;

import java.io.Serializable;
import java.util.Locale;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** A column as the metastore has it. */
public final class HiveColumn implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final String type;
  private final @Nullable String comment;
  private final boolean isNotNull;
  private final @Nullable String defaultValue;

  public HiveColumn(
      String name,
      String type,
      @Nullable String comment,
      boolean isNotNull,
      @Nullable String defaultValue) {
    this.name = name.toLowerCase(Locale.ROOT);
    this.type = type;
    this.comment = comment;
    this.isNotNull = isNotNull;
    this.defaultValue = defaultValue;
  }

  /** One without a comment or a constraint. */
  public HiveColumn(String name, String type) {
    this(name, type, null, false, null);
  }

  /** Spells the type as the metastore does. */
  public static HiveColumn of(Column column) {
    return new HiveColumn(
        column.name(), column.type().toString().replace("`", "").toLowerCase(Locale.ROOT));
  }

  public Column plain() {
    return new Column(name, type());
  }

  public String name() {
    return name;
  }

  public ColumnType type() {
    return ColumnType.parse(type);
  }

  String typeAsStored() {
    return type;
  }

  public @Nullable String comment() {
    return comment;
  }

  public boolean isNotNull() {
    return isNotNull;
  }

  /** An expression in HiveQL. */
  public @Nullable String defaultValue() {
    return defaultValue;
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
