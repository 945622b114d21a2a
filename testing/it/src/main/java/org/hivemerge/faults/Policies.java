package org.hivemerge.faults;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.jspecify.annotations.Nullable;

/**
 * An authorizer in the manner of Ranger, which goes by names alone. The variables policy.filter and
 * policy.deny hold the start of a table's name, and policy.mask holds table.column.
 */
final class Policies implements InvocationHandler {
  private final Map<String, String> variables;

  private Policies(Map<String, String> variables) {
    this.variables = variables;
  }

  /**
   * For one session of the shared server. It is a proxy, because the interface differs by release.
   */
  static void enforce(SessionState session) throws ReflectiveOperationException {
    set(session, "authorizer", null);
    set(
        session,
        "authorizerV2",
        Proxy.newProxyInstance(
            HiveAuthorizer.class.getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class},
            new Policies(session.getHiveVariables())));
    session.getConf().setBoolean("hive.security.authorization.enabled", true);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
      throws HiveAccessControlException {
    switch (method.getName()) {
      case "needTransform":
        return true;
      case "applyRowFilterAndColumnMasking":
        return objects(arguments[1]).filter(this::rewrite).collect(Collectors.toList());
      case "filterListCmdObjects":
        return arguments[0];
      case "checkPrivileges":
        if (Stream.concat(objects(arguments[1]), objects(arguments[2]))
            .anyMatch(object -> is("deny", object))) {
          throw new HiveAccessControlException("Permission denied by a policy");
        }
        return null;
      default:
        return null;
    }
  }

  private boolean rewrite(HivePrivilegeObject table) {
    table.setRowFilterExpression(is("filter", table) ? "id > 1" : null);
    table.setCellValueTransformers(
        table.getColumns().stream()
            .map(
                column ->
                    (table.getObjectName() + "." + column).equals(variables.get("policy.mask"))
                        ? "'xxx'"
                        : column)
            .collect(Collectors.toList()));
    return is("filter", table) || !table.getCellValueTransformers().equals(table.getColumns());
  }

  private boolean is(String policy, HivePrivilegeObject table) {
    String start = variables.getOrDefault("policy." + policy, "");
    return !start.isEmpty() && String.valueOf(table.getObjectName()).startsWith(start);
  }

  private static Stream<HivePrivilegeObject> objects(@Nullable Object list) {
    return list == null
        ? Stream.empty()
        : ((List<?>) list).stream().map(HivePrivilegeObject.class::cast);
  }

  private static void set(SessionState session, String name, @Nullable Object value)
      throws ReflectiveOperationException {
    Field field = SessionState.class.getDeclaredField(name);
    field.setAccessible(true);
    field.set(session, value);
  }
}
