package dev.tactus.core.mend;

import static java.util.Objects.requireNonNull;

import dev.tactus.core.mend.Program.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds the methods that run only while a plugin sets itself up: in static initialisers, lazy
 * initialisers, its extensions' constructors, {@code rooms} and {@code services}. A replay runs
 * these too, so what they put in a shared field is the same there.
 */
final class Setup {
  private static final Set<String> PROVIDING = Set.of("rooms", "services");
  private static final Set<String> RUNNING_AT_ONCE =
      Set.of("forEach", "ifPresent", "computeIfAbsent", "setAll");

  private final Program program;
  private final Map<Method, List<Method>> callees = new HashMap<>();
  private final Set<Method> later;

  Setup(Program program) {
    this.program = program;
    List<Method> entries = new ArrayList<>();
    for (Method method : program.methods()) {
      callees.put(method, readCalls(method, entries));
    }
    Set<Method> early = reachedFrom(program.methods().stream().filter(this::beginsSetup).toList());
    for (Method method : program.methods()) {
      if (!early.contains(method) && program.mayBeCalledFromOutside(method)) {
        entries.add(method);
      }
    }
    this.later = reachedFrom(entries);
  }

  /** A lazy initialiser runs once, whoever calls it, so the search stops there. */
  private Set<Method> reachedFrom(List<Method> starts) {
    Set<Method> reached = new HashSet<>();
    Deque<Method> pending = new ArrayDeque<>(starts);
    while (!pending.isEmpty()) {
      Method method = pending.pop();
      if (!reached.contains(method) && !Fills.isLazyInitialiser(method)) {
        reached.add(method);
        pending.addAll(requireNonNull(callees.get(method)));
      }
    }
    return reached;
  }

  /** Whether a room or a service may run this method. */
  boolean mayRunLater(Method method) {
    return later.contains(method);
  }

  /** What a method calls. Its lambdas that are kept for later go into {@code entries}. */
  private List<Method> readCalls(Method method, List<Method> entries) {
    List<Method> targets = new ArrayList<>();
    for (AbstractInsnNode at = method.code.instructions.getFirst(); at != null; at = at.getNext()) {
      if (at instanceof MethodInsnNode call && program.has(call.owner)) {
        targets.addAll(program.targetsOf(Member.of(call)));
      } else if (at instanceof InvokeDynamicInsnNode lambda
          && lambda.bsm.getOwner().equals(Program.LAMBDAS)) {
        (runsAtOnce(lambda) ? targets : entries)
            .addAll(program.targetsOf(Member.of((Handle) lambda.bsmArgs[1])));
      }
    }
    return targets;
  }

  private static boolean runsAtOnce(InvokeDynamicInsnNode lambda) {
    return Fills.after(lambda) instanceof MethodInsnNode taker
        && (RUNNING_AT_ONCE.contains(taker.name) || taker.owner.startsWith("java/util/stream/"));
  }

  private boolean beginsSetup(Method method) {
    String name = method.id.name();
    return name.equals("<clinit>")
        || (program.isExtension(method.owner.name)
            && (method.id.isConstructor() || PROVIDING.contains(name)));
  }
}
