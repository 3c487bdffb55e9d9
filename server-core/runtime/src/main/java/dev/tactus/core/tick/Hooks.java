package dev.tactus.core.tick;

import dev.tactus.api.TactusException;
import dev.tactus.core.service.Message;
import dev.tactus.core.service.ServiceCell;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** The services that take part in one phase of a tick. Safe on any thread. */
final class Hooks {
  private final Map<ServiceCell, Member> members = new LinkedHashMap<>();

  /** Call on the service's turn. */
  synchronized void add(ServiceCell cell, LongConsumer hook) {
    members.computeIfAbsent(cell, this::admit).hooks.add(hook);
  }

  private Member admit(ServiceCell cell) {
    cell.own(() -> remove(cell));
    return new Member(cell);
  }

  private synchronized void remove(ServiceCell cell) {
    members.remove(cell);
  }

  private synchronized List<Member> members() {
    return List.copyOf(members.values());
  }

  /** Runs the hooks of each service that has finished the last round, then {@code whenDone}. */
  void run(LongSupplier argument, Runnable whenDone) {
    AtomicInteger running = new AtomicInteger(1);
    Runnable onDone =
        () -> {
          if (running.decrementAndGet() == 0) {
            whenDone.run();
          }
        };
    for (Member member : members()) {
      if (member.busy.compareAndSet(false, true)) {
        running.incrementAndGet();
        member.cell.post(new HookRun(member, argument, onDone));
      }
    }
    onDone.run();
  }

  private static final class Member {
    final ServiceCell cell;
    final List<LongConsumer> hooks = new CopyOnWriteArrayList<>();
    final AtomicBoolean busy = new AtomicBoolean();

    Member(ServiceCell cell) {
      this.cell = cell;
    }
  }

  private record HookRun(Member member, LongSupplier argument, Runnable onDone) implements Message {
    @Override
    public void deliver() {
      for (LongConsumer hook : member.hooks) {
        if (!member.cell.guard(() -> hook.accept(argument.getAsLong()))) {
          break;
        }
      }
      member.busy.set(false);
      onDone.run();
    }

    @Override
    public void reject(TactusException why) {
      onDone.run();
    }
  }
}
