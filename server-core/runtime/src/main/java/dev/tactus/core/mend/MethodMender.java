package dev.tactus.core.mend;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NEW;

import dev.tactus.core.mend.jdk.CurrentStep;
import dev.tactus.core.mend.jdk.Hashes;
import dev.tactus.core.mend.jdk.PluginThreads;
import dev.tactus.core.mend.jdk.Streams;
import java.lang.invoke.LambdaMetafactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Rewrites one method. It adds no branch and no local, so the method's frames stay valid. */
final class MethodMender extends MethodVisitor {
  private static final int EXTRA_STACK = 2;
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final Member REFUSE =
      Replacements.staticOf(CurrentStep.class, "refuse", "(Ljava/lang/String;)V");
  private static final Member SEQUENTIAL =
      Replacements.staticOf(Streams.class, "sequentialInStep", "(Ljava/util/stream/BaseStream;)V");
  private static final Handle FLAGGED_LAMBDA =
      new Handle(
          H_INVOKESTATIC,
          Program.LAMBDAS,
          "altMetafactory",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
          false);

  private static final Member ON_MADE =
      Replacements.staticOf(PluginThreads.class, "onMade", "(" + OBJECT + ")V");

  private final ClassMender owner;
  private final ClassRules rules;
  private final Member method;
  private int line;

  /**
   * How many objects await their constructors. With none, a constructor call is {@code super()}.
   */
  private int unconstructed;

  MethodMender(MethodVisitor next, ClassMender owner, Member method) {
    super(ASM9, next);
    this.owner = owner;
    this.rules = owner.rules;
    this.method = method;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    String objection = rules.objectionTo(method);
    if (objection != null) {
      super.visitLdcInsn(objection);
      callStatic(REFUSE);
    }
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
    super.visitLineNumber(number, start);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    unconstructed += opcode == NEW ? 1 : 0;
    super.visitTypeInsn(opcode, opcode == NEW ? rules.replacements().subclassOf(type) : type);
  }

  @Override
  public void visitFieldInsn(int opcode, String holder, String name, String descriptor) {
    if (opcode == GETSTATIC || opcode == GETFIELD) {
      refuse(rules.objectionTo(method, new Member(holder, name, descriptor)));
    }
    super.visitFieldInsn(opcode, holder, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String holder, String name, String descriptor, boolean isInterface) {
    Member call = new Member(holder, name, descriptor);
    refuse(rules.objectionTo(method, call));
    // A call of a superclass's method must not become one that comes back to the override.
    boolean isSuper = opcode == INVOKESPECIAL && !call.isConstructor();
    Replacements.Replacement replacement = isSuper ? null : rules.replacementOf(call);
    if (replacement != null) {
      if (replacement.extra() != null) {
        callStatic(replacement.extra());
      }
      Member other = replacement.call();
      super.visitMethodInsn(
          replacement.isStatic() ? INVOKESTATIC : opcode,
          other.owner(),
          other.name(),
          other.descriptor(),
          isInterface && !replacement.isStatic());
    } else if (!isSuper && rules.isOpenHash(call)) {
      callStableHash(call);
    } else if (isSuper && ClassRules.returnsKeySetView(call)) {
      callStatic(requireNonNull(rules.replacementOf(call)).call());
    } else {
      super.visitMethodInsn(opcode, holder, name, descriptor, isInterface);
    }
    afterCall(call);
  }

  private void afterCall(Member call) {
    boolean isSuperConstructor = call.isConstructor() && unconstructed == 0;
    unconstructed -= call.isConstructor() && !isSuperConstructor ? 1 : 0;
    if (ClassRules.goesParallel(call)) {
      super.visitInsn(DUP);
      callStatic(SEQUENTIAL);
    } else if (ClassRules.makesThreads(call)) {
      if (isSuperConstructor) {
        super.visitVarInsn(ALOAD, 0);
      } else {
        super.visitInsn(DUP);
      }
      callStatic(ON_MADE);
    }
  }

  /** A {@code hashCode} method may use an identity's hash, since linked collections ignore it. */
  private void callStableHash(Member call) {
    if (call.owner().equals("java/util/Objects")) {
      callStatic(Replacements.staticOf(Hashes.class, call.name(), call.descriptor()));
    } else if (method.name().equals("hashCode")) {
      callStatic(Replacements.staticOf(Hashes.class, "hashCode", "(" + OBJECT + ")I"));
    } else {
      super.visitLdcInsn(
          owner.placeOf(line) + " calls hashCode in a room. " + RefusedCalls.IDENTITY);
      callStatic(
          Replacements.staticOf(
              Hashes.class, "hashCodeOrRefuse", "(" + OBJECT + "Ljava/lang/String;)I"));
    }
  }

  private void refuse(@Nullable String objection) {
    if (objection != null) {
      super.visitLdcInsn(owner.placeOf(line) + " " + objection);
      callStatic(REFUSE);
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    if (bootstrap.getOwner().equals(Program.LAMBDAS)) {
      super.visitInvokeDynamicInsn(
          name, descriptor, FLAGGED_LAMBDA, lambdaOf(descriptor, arguments));
    } else if (bootstrap.getOwner().equals("java/lang/runtime/ObjectMethods")
        && name.equals("hashCode")) {
      Handle stable =
          new Handle(
              H_INVOKESTATIC,
              Type.getInternalName(Hashes.class),
              bootstrap.getName(),
              bootstrap.getDesc(),
              false);
      super.visitInvokeDynamicInsn(name, descriptor, stable, arguments);
    } else {
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    }
  }

  /** Every lambda becomes serializable, which is how a snapshot learns what it is made of. */
  private Object[] lambdaOf(String descriptor, Object[] arguments) {
    Object[] mended = Arrays.copyOf(arguments, Math.max(arguments.length, 4));
    mended[3] =
        LambdaMetafactory.FLAG_SERIALIZABLE | (mended[3] instanceof Integer flags ? flags : 0);
    Handle target = (Handle) arguments[1];
    Member call = Member.of(target);
    if (target.getTag() != H_INVOKESPECIAL && rules.affect(method, call)) {
      mended[1] = owner.bridgeTo(target, Type.getArgumentTypes(descriptor), line);
    }
    return mended;
  }

  private void callStatic(Member target) {
    super.visitMethodInsn(INVOKESTATIC, target.owner(), target.name(), target.descriptor(), false);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
  }
}
