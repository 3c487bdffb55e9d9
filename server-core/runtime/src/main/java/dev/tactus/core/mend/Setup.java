package dev.tactus.core.mend;

import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;

import dev.tactus.core.mend.ClassOutline.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Tells whether a method runs only while a plugin sets itself up: in static initialisers, lazy
 * initialisers, its extensions' constructors, {@code rooms} and {@code services}. A replay runs
 * these too, so what they put in a shared field is the same there.
 */
final class Setup {
  private static final Set<String> PROVIDING = Set.of("rooms", "services");
  private static final Set<String> RUNNING_AT_ONCE =
      Set.of("forEach", "ifPresent", "computeIfAbsent", "setAll");

  /** The methods that call one, and whether it is also kept as a lambda, for anyone to call. */
  private record Callers(List<Method> direct, boolean isKept) {}

  private final Program program;
  private final Map<Method, Callers> callers = new HashMap<>();

  Setup(Program program) {
    this.program = program;
  }

  /** Whether a room or a service may run this method. */
  boolean mayRunLater(Method method) {
    Set<Method> seen = new HashSet<>();
    Deque<Method> pending = new ArrayDeque<>(List.of(method));
    while (!pending.isEmpty()) {
      Method next = pending.remove();
      // A lazy initialiser runs once, whoever calls it.
      if (seen.add(next) && !beginsSetup(next) && !new Fills(program, next).isLazyInitialiser()) {
        Callers found = callers.computeIfAbsent(next, this::findCallers);
        if (found.isKept()
            || (program.mayBeCalledFromOutside(next)
                && found.direct().stream()
                    .allMatch(caller -> caller.id.name().equals(next.id.name())))) {
          return true;
        }
        pending.addAll(found.direct());
      }
    }
    return seen.stream().anyMatch(program::mayBeCalledFromOutside)
        && seen.stream().noneMatch(this::beginsSetup);
  }

  private boolean beginsSetup(Method method) {
    String name = method.id.name();
    return name.equals("<clinit>")
        || (program.isExtension(method.id.owner())
            && (method.id.isConstructor() || PROVIDING.contains(name)));
  }

  private Callers findCallers(Method method) {
    Set<Member> names = program.namesOf(method);
    List<Method> direct = new ArrayList<>();
    boolean isKept = false;
    for (ClassOutline type :
        names.stream().flatMap(name -> program.classesNaming(name).stream()).distinct().toList()) {
      for (Method caller : type.methods) {
        if (caller.mayHave((opcode, named) -> opcode == INVOKEDYNAMIC || names.contains(named))) {
          for (AbstractInsnNode at : caller.code().instructions) {
            boolean isKeptHere = at instanceof InvokeDynamicInsnNode && !runsAtOnce(at);
            if (names.contains(Program.calledBy(at))
                && (isKeptHere || !new Fills(program, caller).isLazyCall(at))) {
              direct.add(caller);
              isKept |= isKeptHere;
            }
          }
        }
      }
    }
    return new Callers(direct, isKept);
  }

  static boolean runsAtOnce(AbstractInsnNode lambda) {
    return Fills.after(lambda) instanceof MethodInsnNode taker
        && (RUNNING_AT_ONCE.contains(taker.name) || taker.owner.startsWith("java/util/stream/"));
  }
}
