package org.hivemerge.core.adoption;

import org.hivemerge.core.options.Option;

/** An option that an existing table calls for, with what shows it. */
public final class Convention {
  private final Option option;
  private final String value;
  private final String evidence;

  Convention(Option option, String value, String evidence) {
    this.option = option;
    this.value = value;
    this.evidence = evidence;
  }

  public Option option() {
    return option;
  }

  public String value() {
    return value;
  }

  /** One or more sentences. */
  public String evidence() {
    return evidence;
  }
}
