package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.tactus.core.mend.ClassOutline.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Recognises the writes of a method that only fill in what a lookup has just found missing, with a
 * value that doesn't depend on the room. That is a cache or a lazy value, which gives the same
 * whichever room came first.
 */
record Fills(Program program, Method method) {
  /** Whether it is a static method of no arguments that sets a field only if that is unset. */
  boolean isLazyInitialiser() {
    if (method.isStatic() && method.takesNothing() && !method.id.name().equals("<clinit>")) {
      for (AbstractInsnNode at : method.code().instructions) {
        if (at instanceof FieldInsnNode write
            && at.getOpcode() == PUTSTATIC
            && isFill(at, Member.of(write))) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether a call is made only while some static is null or empty, as that of {@code load()} may
   * be.
   */
  boolean isLazyCall(AbstractInsnNode call) {
    return isGuarded(
        call, lookup -> lookup.getOpcode() == GETSTATIC && isObject(lookup), false, false);
  }

  /** {@code root} is what the write changes, as in {@link Flow}. */
  boolean isFill(AbstractInsnNode write, Object root) {
    boolean mayUseThis = !(root instanceof Member) || program.hasSharedInstances(method.id.owner());
    if (write instanceof MethodInsnNode call && call.name.equals("computeIfAbsent")) {
      return !(before(write) instanceof InvokeDynamicInsnNode function)
          || isPure(function, mayUseThis);
    }
    String name =
        write instanceof FieldInsnNode field
            ? field.name
            : root instanceof Member shared ? shared.name() : root.toString();
    // A number or a flag is too often a state, unless the method can have no other purpose.
    boolean isPlainGetter =
        method.takesNothing() && method.isStatic() == (write.getOpcode() == PUTSTATIC);
    return isGuarded(
            write,
            lookup -> reads(lookup, name) && (isObject(lookup) || isPlainGetter),
            mayUseThis,
            false)
        || isGuarded(write, lookup -> looksUpKeyOf(lookup, write), mayUseThis, true);
  }

  private boolean isGuarded(
      AbstractInsnNode write,
      Predicate<AbstractInsnNode> isLookup,
      boolean mayUseThis,
      boolean hasKey) {
    for (AbstractInsnNode lookup = write.getPrevious();
        lookup != null;
        lookup = lookup.getPrevious()) {
      AbstractInsnNode ifPresent = isLookup.test(lookup) ? branchIfPresent(lookup) : null;
      if (ifPresent != null) {
        Set<AbstractInsnNode> ifAbsent = reachedFrom(lookup.getNext(), lookup);
        ifAbsent.removeAll(reachedFrom(ifPresent, lookup));
        if (ifAbsent.contains(write)
            && ifAbsent.stream().allMatch(at -> isPure(at, mayUseThis, hasKey))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A method's parameters are taken to be the key, if it has one. */
  private boolean isPure(AbstractInsnNode at, boolean mayUseThis, boolean hasKey) {
    if (at instanceof VarInsnNode local && local.var == 0 && !method.isStatic()) {
      return mayUseThis
          || (after(at) instanceof MethodInsnNode call && call.name.equals("getClass"));
    } else if (at instanceof VarInsnNode local) {
      int slots =
          (Type.getArgumentsAndReturnSizes(method.id.descriptor()) >> 2)
              - (method.isStatic() ? 1 : 0);
      return hasKey || local.var >= slots;
    } else if (at instanceof MethodInsnNode call && call.owner.endsWith("Random")) {
      // A generator with no seed is mended to have no state. One with a seed has a state to share.
      return call.name.equals("<init>")
          ? call.desc.equals("()V") || !(after(at) instanceof FieldInsnNode)
          : hasSeededGenerator(method);
    }
    return !(at instanceof MethodInsnNode call && JdkCalls.dependsOnMatch(Member.of(call)));
  }

  private boolean isPure(InvokeDynamicInsnNode function, boolean mayUseThis) {
    return program.targetsOf(function).stream()
        .allMatch(
            body ->
                (mayUseThis
                        || body.isStatic()
                        || body.id.isConstructor()
                        || function.desc.startsWith("()"))
                    && !body.mayHave(
                        (opcode, named) ->
                            JdkCalls.dependsOnMatch(named)
                                || (named.owner().endsWith("Random")
                                    && !hasSeededGenerator(body))));
  }

  private static boolean hasSeededGenerator(Method code) {
    return code.mayHave(
        (opcode, named) ->
            named.owner().endsWith("Random")
                && named.isConstructor()
                && named.descriptor().equals("(J)V"));
  }

  private static boolean reads(AbstractInsnNode at, String field) {
    return at instanceof FieldInsnNode read
        && (read.getOpcode() == GETSTATIC || read.getOpcode() == GETFIELD)
        && read.name.equals(field);
  }

  private static boolean isObject(AbstractInsnNode read) {
    return ((FieldInsnNode) read).desc.length() > 1;
  }

  private static boolean looksUpKeyOf(AbstractInsnNode lookup, AbstractInsnNode write) {
    if (write instanceof MethodInsnNode put) {
      return put.name.startsWith("put")
          && lookup instanceof MethodInsnNode call
          && (call.name.equals("get") || call.name.equals("containsKey"));
    }
    return !(write instanceof FieldInsnNode)
        && lookup.getOpcode() == write.getOpcode() - IASTORE + IALOAD;
  }

  /** Where the code goes on if the lookup found something. Null if it doesn't test that at once. */
  private static @Nullable AbstractInsnNode branchIfPresent(AbstractInsnNode lookup) {
    AbstractInsnNode at = after(lookup);
    if (at instanceof MethodInsnNode call
        && call.name.equals("isEmpty")
        && after(at) instanceof JumpInsnNode test) {
      return test.getOpcode() == IFEQ ? test.label : test.getNext();
    }
    while (at != null && onlyMovesOrCompares(at)) {
      at = after(at);
    }
    if (!(at instanceof JumpInsnNode test)) {
      return null;
    }
    return switch (test.getOpcode()) {
      case IFNONNULL, IFNE -> test.label;
      case IFNULL, IFEQ -> test.getNext();
      default -> null;
    };
  }

  private static boolean onlyMovesOrCompares(AbstractInsnNode at) {
    return at instanceof VarInsnNode
        || switch (at.getOpcode()) {
          case DUP, CHECKCAST, Opcodes.LCONST_0, Opcodes.LCMP -> true;
          default -> false;
        };
  }

  /** The instructions that the code can get to without passing {@code avoided}. */
  private static Set<AbstractInsnNode> reachedFrom(
      AbstractInsnNode start, AbstractInsnNode avoided) {
    Set<AbstractInsnNode> seen = new HashSet<>(Set.of(avoided));
    Deque<AbstractInsnNode> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      for (AbstractInsnNode at = pending.pop(); at != null && seen.add(at); at = at.getNext()) {
        if (at instanceof JumpInsnNode jump) {
          pending.push(jump.label);
        }
        int opcode = at.getOpcode();
        if (opcode == GOTO || opcode == ATHROW || (opcode >= IRETURN && opcode <= RETURN)) {
          break;
        }
      }
    }
    return seen;
  }

  /** The next instruction, past labels and line numbers. */
  static @Nullable AbstractInsnNode after(AbstractInsnNode instruction) {
    return past(instruction, AbstractInsnNode::getNext);
  }

  static @Nullable AbstractInsnNode before(AbstractInsnNode instruction) {
    return past(instruction, AbstractInsnNode::getPrevious);
  }

  private static @Nullable AbstractInsnNode past(
      AbstractInsnNode start, UnaryOperator<AbstractInsnNode> step) {
    AbstractInsnNode at = step.apply(start);
    while (at != null && at.getOpcode() < 0) {
      at = step.apply(at);
    }
    return at;
  }
}
