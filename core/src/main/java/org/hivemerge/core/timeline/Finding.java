package org.hivemerge.core.timeline;

import org.hivemerge.core.text.Labelled;

/** Something that a script finds out about keys or rows, and counts. Work tables hold its label. */
public interface Finding extends Labelled {}
