package dev.tactus.core.mend;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A field or a method, as a class file names it. */
record Member(String owner, String name, String descriptor) {
  static Member of(FieldInsnNode access) {
    return new Member(access.owner, access.name, access.desc);
  }

  static Member of(MethodInsnNode call) {
    return new Member(call.owner, call.name, call.desc);
  }

  static Member of(Handle handle) {
    return new Member(handle.getOwner(), handle.getName(), handle.getDesc());
  }

  boolean isConstructor() {
    return name.equals("<init>");
  }

  /** Written out, since the generated ones are slow in a JVM that has just started. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Member member
        && name.equals(member.name)
        && owner.equals(member.owner)
        && descriptor.equals(member.descriptor);
  }

  @Override
  public int hashCode() {
    return 31 * owner.hashCode() + name.hashCode();
  }

  /** As an author would write it. */
  @Override
  public String toString() {
    String type = owner.replace('/', '.').replace('$', '.');
    return isConstructor() ? "new " + type : type + "." + name;
  }
}
