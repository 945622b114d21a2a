package org.hivemerge.it.engines;

import static java.lang.reflect.Modifier.isAbstract;
import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isInterface;
import static java.lang.reflect.Modifier.isPrivate;
import static java.lang.reflect.Modifier.isProtected;
import static java.lang.reflect.Modifier.isPublic;
import static java.lang.reflect.Modifier.isStatic;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hivemerge.it.engines.References.Member;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds at once the linkage errors that a JVM raises only when it reaches each instruction. */
final class Linker {
  private record Declaration(ClassNode type, int access) {}

  private final ClassFiles classes;

  Linker(ClassFiles classes) {
    this.classes = classes;
  }

  Set<String> faults(ClassNode user) {
    Set<String> faults = new TreeSet<>();
    for (String type : References.types(user)) {
      if (classes.find(type).isEmpty()) {
        faults.add(type + " is missing");
      }
    }
    for (Member member : References.members(user)) {
      classes
          .find(member.owner())
          .flatMap(owner -> fault(user, owner, member))
          .ifPresent(fault -> faults.add(member + " " + fault));
    }
    faults.addAll(inheritanceFaults(user));
    return faults;
  }

  private Optional<String> fault(ClassNode user, ClassNode owner, Member member) {
    Set<ClassNode> searched =
        member.name().equals("<init>") ? Set.of(owner) : classes.hierarchy(owner);
    Declaration found =
        declarations(searched, member.name(), member.descriptor()).findFirst().orElse(null);
    if (found == null) {
      return Optional.of("is missing");
    } else if (isStatic(found.access()) != member.isStatic()) {
      return Optional.of(member.isStatic() ? "is not static" : "is static");
    } else if (member.isMethod() && isInterface(owner.access) != member.onInterface()) {
      return Optional.of(member.onInterface() ? "is on a class" : "is on an interface");
    } else if (!mayUse(user, new Declaration(owner, owner.access)) || !mayUse(user, found)) {
      return Optional.of("is not accessible");
    }
    return Optional.empty();
  }

  private boolean mayUse(ClassNode user, Declaration used) {
    if (isPrivate(used.access())) {
      return used.type().name.equals(user.name);
    }
    return isPublic(used.access())
        || packageOf(used.type()).equals(packageOf(user))
        || (isProtected(used.access())
            && classes.hierarchy(user).stream().anyMatch(t -> t.name.equals(used.type().name)));
  }

  private Set<String> inheritanceFaults(ClassNode user) {
    Set<String> faults = new TreeSet<>();
    classes
        .find(user.superName)
        .filter(parent -> isInterface(parent.access) || isFinal(parent.access))
        .ifPresent(parent -> faults.add(parent.name + " cannot be extended"));
    user.interfaces.stream()
        .flatMap(name -> classes.find(name).stream())
        .filter(parent -> !isInterface(parent.access))
        .forEach(parent -> faults.add(parent.name + " is no interface"));
    Set<ClassNode> hierarchy = classes.hierarchy(user);
    for (ClassNode parent : hierarchy.stream().skip(1).toList()) {
      for (MethodNode method : parent.methods) {
        String name = parent.name + "." + method.name + method.desc;
        if (isAbstract(method.access)
            && !isAbstract(user.access)
            && !isImplemented(hierarchy, method)) {
          faults.add(name + " is not implemented");
        } else if (isFinal(method.access)
            && !isPrivate(method.access)
            && !isStatic(method.access)
            && declarations(Set.of(user), method.name, method.desc).findAny().isPresent()) {
          faults.add(name + " is final");
        }
      }
    }
    return faults;
  }

  /** The nearest class that declares a method decides. Without one, a default method does. */
  private static boolean isImplemented(Set<ClassNode> hierarchy, MethodNode method) {
    List<Declaration> found = declarations(hierarchy, method.name, method.desc).toList();
    return isInterface(found.get(0).type().access)
        ? found.stream().anyMatch(declared -> !isAbstract(declared.access()))
        : !isAbstract(found.get(0).access());
  }

  private static Stream<Declaration> declarations(
      Set<ClassNode> types, String name, String descriptor) {
    return types.stream()
        .flatMap(
            type ->
                Stream.concat(
                    type.methods.stream()
                        .filter(m -> m.name.equals(name) && m.desc.equals(descriptor))
                        .map(m -> new Declaration(type, m.access)),
                    type.fields.stream()
                        .filter(f -> f.name.equals(name) && f.desc.equals(descriptor))
                        .map(f -> new Declaration(type, f.access))));
  }

  private static String packageOf(ClassNode type) {
    return type.name.substring(0, type.name.lastIndexOf('/') + 1);
  }
}
