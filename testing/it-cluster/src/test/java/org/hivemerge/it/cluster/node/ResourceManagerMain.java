package org.hivemerge.it.cluster.node;

/**
 * Starts YARN's ResourceManager without its watchdog for token renewals. Under Kerberos that thread
 * spins and takes a whole core, and no setting turns it off.
 */
final class ResourceManagerMain {
  private ResourceManagerMain() {}

  /** By reflection, because only the child process has YARN's classes. */
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Object manager = create("org.apache.hadoop.yarn.server.resourcemanager.ResourceManager");
    manager
        .getClass()
        .getMethod("init", Class.forName("org.apache.hadoop.conf.Configuration"))
        .invoke(manager, create("org.apache.hadoop.yarn.conf.YarnConfiguration"));
    Object renewer = call(call(manager, "getRMContext"), "getDelegationTokenRenewer");
    renewer
        .getClass()
        .getMethod("setDelegationTokenRenewerPoolTracker", boolean.class)
        .invoke(renewer, false);
    call(manager, "start");
  }

  private static Object create(String type) throws ReflectiveOperationException {
    return Class.forName(type).getConstructor().newInstance();
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }
}
