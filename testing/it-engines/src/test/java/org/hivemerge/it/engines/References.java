package org.hivemerge.it.engines;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_PUTSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What a class file refers to. */
final class References {
  /** A method or a field, as the compiler saw it. */
  record Member(
      String owner, String name, String descriptor, boolean isStatic, boolean onInterface) {
    boolean isMethod() {
      return descriptor.startsWith("(");
    }

    @Override
    public String toString() {
      return owner + "." + name + (isMethod() ? "" : ":") + descriptor;
    }
  }

  private References() {}

  static Set<String> types(ClassNode user) {
    Set<String> types = new HashSet<>();
    Remapper collector =
        new Remapper(ASM9) {
          @Override
          public String map(String name) {
            types.add(name);
            return name;
          }
        };
    user.accept(new ClassRemapper(new ClassNode(), collector));
    return types;
  }

  static Set<Member> members(ClassNode user) {
    Set<Member> members = new HashSet<>();
    for (MethodNode method : user.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof MethodInsnNode call) {
          members.add(
              new Member(call.owner, call.name, call.desc, opcode == INVOKESTATIC, call.itf));
        } else if (instruction instanceof FieldInsnNode field) {
          boolean isStatic = opcode == GETSTATIC || opcode == PUTSTATIC;
          members.add(new Member(field.owner, field.name, field.desc, isStatic, false));
        } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
          for (Object argument : lambda.bsmArgs) {
            if (argument instanceof Handle handle) {
              members.add(member(handle));
            }
          }
        }
      }
    }
    return members;
  }

  private static Member member(Handle handle) {
    boolean isStatic = Set.of(H_INVOKESTATIC, H_GETSTATIC, H_PUTSTATIC).contains(handle.getTag());
    return new Member(
        handle.getOwner(), handle.getName(), handle.getDesc(), isStatic, handle.isInterface());
  }
}
