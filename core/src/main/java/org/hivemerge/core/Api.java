package org.hivemerge.core;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a class whose name users' scripts, settings or tables hold, so that it never changes. Any
 * other class is public only for our own packages.
 */
@Documented
@Target(ElementType.TYPE)
public @interface Api {}
