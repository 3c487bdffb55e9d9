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
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Recognises a write that only fills in what a lookup has just found missing. That is a cache or a
 * lazy value, which gives the same whichever room came first.
 */
final class Fills {
  private Fills() {}

  /** Whether it is a static method of no arguments that sets a field only if that is unset. */
  static boolean isLazyInitialiser(Method method) {
    if (method.isStatic() && method.takesNothing() && !method.id.name().equals("<clinit>")) {
      for (AbstractInsnNode at : method.code().instructions) {
        if (at.getOpcode() == PUTSTATIC && isFill(method, at)) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean isFill(Method method, AbstractInsnNode write) {
    if (write instanceof MethodInsnNode call
        && (call.name.equals("computeIfAbsent") || call.name.equals("putIfAbsent"))) {
      return true;
    }
    if (write instanceof FieldInsnNode field && !isLazyValue(method, field)) {
      return false;
    }
    for (AbstractInsnNode lookup = write; lookup != null; lookup = lookup.getPrevious()) {
      AbstractInsnNode ifPresent = looksUp(lookup, write) ? branchIfPresent(lookup) : null;
      if (ifPresent != null && !reaches(ifPresent, write, lookup)) {
        return true;
      }
    }
    return false;
  }

  /** The value must not come from the caller. A generator with a seed has a state to share. */
  private static boolean isLazyValue(Method method, FieldInsnNode write) {
    return method.takesNothing()
        && method.isStatic() == (write.getOpcode() == PUTSTATIC)
        && !(write.getPrevious() instanceof MethodInsnNode made
            && made.owner.endsWith("Random")
            && made.desc.equals("(J)V"));
  }

  private static boolean looksUp(AbstractInsnNode lookup, AbstractInsnNode write) {
    if (write instanceof FieldInsnNode field) {
      return lookup instanceof FieldInsnNode read
          && (read.getOpcode() == GETSTATIC || read.getOpcode() == GETFIELD)
          && read.name.equals(field.name);
    } else if (write instanceof MethodInsnNode put) {
      return put.name.equals("put")
          && lookup instanceof MethodInsnNode call
          && (call.name.equals("get") || call.name.equals("containsKey"));
    }
    return lookup.getOpcode() == write.getOpcode() - IASTORE + IALOAD;
  }

  /** Where the code goes on if the lookup found something. Null if it doesn't test that at once. */
  private static @Nullable AbstractInsnNode branchIfPresent(AbstractInsnNode lookup) {
    AbstractInsnNode at = after(lookup);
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

  /** Whether the code can get from one instruction to another without passing {@code avoided}. */
  private static boolean reaches(
      AbstractInsnNode from, AbstractInsnNode to, AbstractInsnNode avoided) {
    Set<AbstractInsnNode> seen = new HashSet<>(Set.of(avoided));
    Deque<AbstractInsnNode> pending = new ArrayDeque<>(List.of(from));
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
    return seen.contains(to);
  }

  /** The next instruction, past labels and line numbers. */
  static @Nullable AbstractInsnNode after(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    while (next != null && next.getOpcode() < 0) {
      next = next.getNext();
    }
    return next;
  }
}
