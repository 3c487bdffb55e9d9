package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.tactus.core.mend.Program.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Finds the fields that a game's rooms share and that a replay would find otherwise: those that
 * change after the plugin has set itself up, and those that it fills from a clock or by chance.
 * This is decided from the code alone, so a replay is refused exactly what the match was.
 */
final class SharedState {
  /** Logs and meters give a room nothing back, so it can have any. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "L(org/slf4j/|java/util/logging/|io/micrometer/|java/util/function/(Long)?Consumer;|dev/tactus/api/Metrics).*");

  /** These are mended to draw from the match, whatever they were made from. */
  private static final Pattern MENDED =
      Pattern.compile(
          "L(java/util/Random|java/security/SecureRandom|java/util/concurrent/ThreadLocalRandom|java/util/random/RandomGenerator);");

  private record Access(Member method, Member field) {}

  private final Program program;
  private final Map<Method, Effects> effects = new HashMap<>();
  private final Map<Member, String> objections = new HashMap<>();

  /** Reads that only add to a field, as a meter's do. */
  private final Set<Access> blind = new HashSet<>();

  SharedState(Program program) {
    this.program = program;
    Setup setup = new Setup(program);
    for (Method method : program.methods()) {
      if (setup.mayRunLater(method)) {
        if (mayChangeShared(method)) {
          findChanges(method);
        }
      } else if (isUnrepeatable(method)) {
        findUnrepeatableValues(method);
      }
    }
    effects.clear();
  }

  /**
   * Why {@code method} can't read this field, or call this getter of one, in a step. Null if it
   * can.
   */
  @Nullable String objectionTo(Member method, Member fieldOrCall) {
    if (objections.isEmpty()) {
      return null;
    }
    Member field =
        fieldOrCall.descriptor().startsWith("(")
            ? program.fieldReturnedBy(fieldOrCall)
            : program.sharedField(fieldOrCall);
    if (field == null
        || field.equals(program.fieldReturnedBy(method))
        || blind.contains(new Access(method, field))) {
      return null;
    }
    return objections.get(field);
  }

  private void findChanges(Method method) {
    Effects found = effectsOf(method);
    found.changed.forEach(
        (root, where) -> {
          if (root instanceof Member field && !HARMLESS.matcher(field.descriptor()).matches()) {
            object(
                field,
                method.placeOf(where) + " changes it",
                "Keep it in the room, or in a service that the room calls.");
            if (!found.used.contains(field)) {
              blind.add(new Access(method.id, field));
            }
          }
        });
  }

  private void findUnrepeatableValues(Method method) {
    effectsOf(method)
        .madeUnrepeatable
        .forEach(
            (root, where) -> {
              if (root instanceof Member field && !MENDED.matcher(field.descriptor()).matches()) {
                object(
                    field,
                    method.placeOf(where) + " fills it from a clock or by chance",
                    "Make that value in the room.");
              }
            });
  }

  private void object(Member field, String cause, String advice) {
    objections.putIfAbsent(
        field,
        "reads "
            + field
            + " in a room. All rooms share that field, and "
            + cause
            + ", so the match could not be replayed or survive a crash. "
            + advice);
  }

  private Effects effectsOf(Method method) {
    Effects known = effects.get(method);
    if (known == null) {
      known = new Effects(program, method, other -> effectsOf(other).changed.keySet());
      // It is stored first, since a method may call itself.
      effects.put(method, known);
      try {
        new Analyzer<>(known).analyze(method.owner.name, method.code);
      } catch (AnalyzerException invalid) {
        throw new ClassFormatError(method.id + " is not valid: " + invalid.getMessage());
      }
    }
    return known;
  }

  /** A quick test that spares most methods the analysis. */
  private boolean mayChangeShared(Method method) {
    for (AbstractInsnNode at = method.code.instructions.getFirst(); at != null; at = at.getNext()) {
      Member field = null;
      if (at instanceof FieldInsnNode access) {
        field = program.sharedField(Member.of(access));
      } else if (at instanceof MethodInsnNode call && call.getOpcode() == INVOKESTATIC) {
        field = program.fieldReturnedBy(Member.of(call));
      }
      if (field != null
          && (at.getOpcode() == PUTSTATIC
              || at.getOpcode() == PUTFIELD
              || isMutable(Type.getType(field.descriptor())))) {
        return true;
      }
    }
    return false;
  }

  private boolean isMutable(Type type) {
    String name = type.getInternalName();
    return type.getSort() == Type.ARRAY
        || (program.has(name)
            ? !program.isEnum(name)
            : name.startsWith("java/") && !name.equals("java/lang/String"));
  }

  private static boolean isUnrepeatable(Method method) {
    for (AbstractInsnNode at = method.code.instructions.getFirst(); at != null; at = at.getNext()) {
      if (at instanceof MethodInsnNode call && JdkCalls.isUnrepeatable(call)) {
        return true;
      }
    }
    return false;
  }
}
