package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.tactus.core.mend.ClassOutline.Method;
import dev.tactus.core.mend.RefusedFields.Access;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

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

  private static final String HARM = "the match could not be replayed or survive a crash.";
  private static final String KEEP_APART =
      "Keep it in the room, or in a service that the room calls.";

  private final Program program;
  private final Setup setup;
  private final Map<Method, Effects> effects = new HashMap<>();
  private final Map<Member, String> objections = new HashMap<>();
  private final Map<Member, String> lambdas = new HashMap<>();
  private final Map<Member, Flow> held = new HashMap<>();

  /** Reads that only add to a field, as a meter's do. */
  private final Set<Access> blind = new HashSet<>();

  private SharedState(Program program) {
    this.program = program;
    this.setup = new Setup(program);
  }

  static RefusedFields in(Program program) {
    SharedState search = new SharedState(program);
    for (Method method : program.methods()) {
      if (method.id.name().equals("rooms") && program.isExtension(method.id.owner())) {
        search.findCaptures(method);
      }
      if (method.mayHave(search::mayChangeShared)) {
        if (!method.id.name().equals("<clinit>")) {
          search.findChanges(method);
          search.findHeld(method);
        }
        if (method.mayHave((opcode, named) -> JdkCalls.isUnrepeatable(named))) {
          search.findUnrepeatableValues(method);
        }
      }
    }
    return search.result();
  }

  /** A getter is refused where it is called, since only there can a meter be told from a read. */
  private RefusedFields result() {
    Map<Member, Member> fields = new HashMap<>();
    for (Member named : objections.isEmpty() ? List.<Member>of() : program.namedMembers()) {
      boolean isCall = named.descriptor().startsWith("(");
      Member field = isCall ? program.fieldReturnedBy(named) : program.sharedField(named);
      if (field != null && objections.containsKey(field)) {
        fields.put(named, field);
        if (isCall) {
          blind.add(new Access(named, field));
        }
      }
    }
    return new RefusedFields(fields, objections, blind, lambdas);
  }

  private void findChanges(Method method) {
    Effects found = effectsOf(method);
    found.changed.forEach(
        (root, where) -> {
          if (root instanceof Member field) {
            if (!found.used.contains(field)) {
              blind.add(new Access(method.id, field));
            }
            if (!objections.containsKey(field) && setup.mayRunLater(method)) {
              object(field, method.placeOf(where) + " changes it", KEEP_APART);
            }
          }
        });
  }

  /** What is done through a field that always holds a shared value is done to that value. */
  private void findHeld(Method method) {
    effectsOf(method)
        .kept
        .forEach(
            (field, value) -> {
              if (value.root() instanceof Member root
                  && isMutable(Type.getType(field.descriptor()))
                  && !held.containsKey(field)
                  && methodsWith(PUTFIELD, field)
                      .allMatch(
                          writer ->
                              value.hasOriginOf(
                                  effectsOf(writer).kept.getOrDefault(field, Flow.PLAIN)))) {
                held.put(field, value);
                List<Method> readers = methodsWith(GETFIELD, field).toList();
                readers.forEach(effects::remove);
                readers.forEach(this::findChanges);
                if (Stream.concat(Stream.of(method), readers.stream())
                    .noneMatch(one -> effectsOf(one).used.contains(root))) {
                  blind.add(new Access(method.id, root));
                }
              }
            });
  }

  private Stream<Method> methodsWith(int instruction, Member field) {
    return program.classesNaming(field).stream()
        .flatMap(type -> type.methods.stream())
        .filter(
            method ->
                method.mayHave((opcode, named) -> opcode == instruction && named.equals(field)));
  }

  /** A local of {@code rooms} that a room's factory captures is shared as a static is. */
  private void findCaptures(Method rooms) {
    for (AbstractInsnNode at : rooms.code().instructions) {
      if (at instanceof InvokeDynamicInsnNode made && !Setup.runsAtOnce(made)) {
        for (Method lambda : program.targetsOf(made)) {
          Effects found = effectsOf(lambda);
          Type[] captured = Type.getArgumentTypes(made.desc);
          for (int position = 0; position < captured.length; position++) {
            AbstractInsnNode change = found.changed.get(position);
            if (change != null && found.used.contains(position)) {
              lambdas.put(
                  lambda.id,
                  "%s changes the %s that it has captured from rooms(plugin). All rooms share that, so %s %s"
                      .formatted(
                          lambda.placeOf(change),
                          captured[position].getClassName(),
                          HARM,
                          KEEP_APART));
            }
          }
        }
      }
    }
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
    if (HARMLESS.matcher(field.descriptor()).matches()) {
      return;
    }
    objections.putIfAbsent(
        field,
        "reads %s in a room. All rooms share that field, and %s, so %s %s"
            .formatted(field, cause, HARM, advice));
  }

  private Effects effectsOf(Method method) {
    Effects known = effects.get(method);
    if (known == null) {
      known = new Effects(program, method, this::effectsOf, held);
      // It is stored first, since a method may call itself.
      effects.put(method, known);
      known.find();
    }
    return known;
  }

  /** A quick test that spares most methods the analysis. */
  private boolean mayChangeShared(int opcode, Member named) {
    Member field =
        switch (opcode) {
          case GETSTATIC, PUTSTATIC -> program.sharedField(named);
          case GETFIELD, PUTFIELD ->
              program.hasSharedInstances(named.owner()) ? program.sharedField(named) : null;
          case INVOKESTATIC -> program.fieldReturnedBy(named);
          default -> null;
        };
    return field != null
        && (opcode == PUTSTATIC
            || opcode == PUTFIELD
            || isMutable(Type.getType(field.descriptor())));
  }

  private boolean isMutable(Type type) {
    String name = type.getInternalName();
    return type.getSort() == Type.ARRAY
        || (program.classNamed(name) == null ? JdkCalls.isHolder(name) : !program.isEnum(name));
  }
}
