package dev.tactus.core.mend;

import static java.util.Objects.requireNonNullElse;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Rewrites one class: its superclass, its methods, and the targets of its method references. */
final class ClassMender extends ClassVisitor {
  /** A method reference whose target needs mending, and the method that it refers to instead. */
  private record Bridge(Handle target, Handle bridge, int line) {}

  private static final String BRIDGE = "mended$";

  final ClassRules rules;

  private final Predicate<Member> needsMending;

  private final List<Bridge> bridges = new ArrayList<>();
  private String name = "";
  private String source = "";
  private int version;
  private boolean isInterface;

  /** The other methods are copied as they are, which ASM does without parsing them. */
  ClassMender(ClassVisitor next, ClassRules rules, Predicate<Member> needsMending) {
    super(ASM9, next);
    this.rules = rules;
    this.needsMending = needsMending;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      @Nullable String superName,
      String[] interfaces) {
    this.name = name;
    this.source = name;
    this.version = version & 0xFFFF;
    this.isInterface = (access & ACC_INTERFACE) != 0;
    String parent = superName == null ? null : rules.replacements().subclassOf(superName);
    String generic =
        signature == null || parent == null
            ? signature
            : withSuperclass(signature, superName, parent);
    super.visit(version, access, name, generic, parent, interfaces);
  }

  /** Libraries such as Jackson find a subclass's type arguments in its generic signature. */
  private static String withSuperclass(String signature, @Nullable String old, String parent) {
    if (parent.equals(old)) {
      return signature;
    }
    return signature.replaceFirst("(^|>)L" + old + "(?=[<;])", "$1L" + parent);
  }

  @Override
  public void visitSource(@Nullable String file, @Nullable String debug) {
    source = requireNonNullElse(file, source);
    super.visitSource(file, debug);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String method,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, exceptions);
    Member id = new Member(name, method, descriptor);
    if (!needsMending.test(id) && !method.startsWith(BRIDGE)) {
      return next;
    }
    return new MethodMender(
        method.equals("<clinit>") ? new InitialiserMarker(next, version) : next, this, id);
  }

  String placeOf(int line) {
    return ClassOutline.placeOf(source, line);
  }

  /**
   * A static method that calls {@code target}, and is mended like any other. {@code captured} are
   * the values that the reference binds, whose types the method must have exactly.
   */
  Handle bridgeTo(Handle target, Type[] captured, int line) {
    Type owner = Type.getObjectType(target.getOwner());
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (target.getTag() == H_INVOKEVIRTUAL || target.getTag() == H_INVOKEINTERFACE) {
      parameters.add(0, captured.length > 0 ? captured[0] : owner);
    }
    Type result =
        target.getTag() == H_NEWINVOKESPECIAL ? owner : Type.getReturnType(target.getDesc());
    Handle bridge =
        new Handle(
            H_INVOKESTATIC,
            name,
            BRIDGE + bridges.size(),
            Type.getMethodDescriptor(result, parameters.toArray(Type[]::new)),
            isInterface);
    bridges.add(new Bridge(target, bridge, line));
    return bridge;
  }

  @Override
  public void visitEnd() {
    bridges.forEach(this::write);
    super.visitEnd();
  }

  private void write(Bridge one) {
    int access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
    String method = one.bridge().getName();
    String descriptor = one.bridge().getDesc();
    GeneratorAdapter code =
        new GeneratorAdapter(
            visitMethod(access, method, descriptor, null, null), access, method, descriptor);
    Handle target = one.target();
    code.visitCode();
    code.visitLineNumber(one.line(), code.mark());
    if (target.getTag() == H_NEWINVOKESPECIAL) {
      code.visitTypeInsn(NEW, target.getOwner());
      code.dup();
    }
    code.loadArgs();
    int opcode =
        switch (target.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
          case H_INVOKEINTERFACE -> INVOKEINTERFACE;
          default -> INVOKESPECIAL;
        };
    code.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    code.returnValue();
    int slots = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
    code.visitMaxs(slots + 2, slots);
    code.visitEnd();
  }
}
