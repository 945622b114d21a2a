package org.hivemerge.spark.store;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import scala.collection.immutable.$colon$colon;

/** Reaches what Spark 3.5 and 4 declare with different types, or keep to themselves. */
public final class Reflection {
  private Reflection() {}

  /** Finds the method by its name and its number of arguments. */
  public static Object call(Object target, String name, Object... arguments) {
    try {
      for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
        for (Method method : type.getDeclaredMethods()) {
          if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
            method.setAccessible(true);
            return method.invoke(target, arguments);
          }
        }
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not call Spark's " + name, e);
    }
  }

  public static Object field(Object target, String name) {
    try {
      Field field = target.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(target);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not read Spark's " + name, e);
    }
  }

  /** A sequence that suits the signatures of both releases. */
  public static Object seqOf(Collection<?> items) {
    scala.collection.immutable.List<Object> reversed =
        scala.collection.immutable.List$.MODULE$.empty();
    for (Object item : items) {
      reversed = new $colon$colon<>(item, reversed);
    }
    return reversed.reverse();
  }

  /** Takes a class that has one constructor. */
  public static <T> T construct(Class<T> type, Object... arguments) {
    try {
      return type.cast(type.getConstructors()[0].newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not make Spark's " + type.getSimpleName(), e);
    }
  }
}
