package dev.tactus.lua.vm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A Lua VM that takes one event at a time. An event that comes while Lua is running waits until
 * that one is over, so Lua is never entered twice. {@code host.lua} is the other side.
 */
public final class Vm implements AutoCloseable {
  private static final int MESSAGE = 1;
  private static final int RESUME = 2;
  private static final int CALLBACK = 3;
  private static final int CLOSE = 4;

  private static final int FIND_BUNDLED = -1;
  private static final int FLUSH = -2;
  private static final int FIND_FUNCTION = -3;
  private static final int IS_OVERDUE = -4;
  private static final int RESTART_CLOCK = -5;
  private static final int UNPACK = -6;

  private static final int LUA_PROTOCOL = 10;

  /** A callback is stopped at this many times its limit, whatever its owner says. */
  private static final int MOST_OVERRUN = 10;

  private static final int REPLY = 1;
  private static final int FAIL = 2;
  private static final int POST = 3;
  private static final int TIMER = 4;
  private static final int SIZE = 5;
  private static final int ABORT = 6;

  /** The service or room that a VM runs for. */
  public interface Owner {
    /** Adds the functions of this module, or none if the VM has no such module. */
    void define(String name, Functions.Module module);

    /** An error that nobody awaits. */
    void onError(Throwable error);

    /** A callback has used up its time. Returns whether to interrupt it. */
    default boolean onOverdue() {
      return true;
    }

    /** The VM has passed a limit, and must be given up. */
    void onAbort(String reason);

    /** Reports the VM's size while it is over {@code gc_warn_bytes}, and 0 once it no longer is. */
    default void onSize(long bytes) {}

    /** A message for another service. If {@code awaited} isn't 0, that session gets the answer. */
    default void onPost(
        long to, long source, long session, long awaited, int protocol, ByteString bytes) {}

    /** Asks for {@code session} to be resumed after this many hundredths of a second. */
    default void onTimer(long session, long hundredths) {}

    /** Runs a task on the VM's turn. Safe on any thread. */
    default void post(Runnable task) {
      throw new UnsupportedOperationException();
    }
  }

  private final Library library;
  private final Owner owner;
  private final RunTime runTime;
  private final State state = new State();
  private final Functions functions;
  private final Map<Long, ReplyHandler> replyHandlers = new HashMap<>(2);
  private final Queue<Runnable> deferred = new ArrayDeque<>(0);
  private long lastTicket;
  private long began = System.nanoTime();
  private long events;
  private long busyNanos;
  private boolean running;
  private boolean closed;

  public Vm(Library library, Profile profile, Owner owner) {
    this.library = library;
    this.owner = owner;
    this.runTime = new RunTime(profile.maxRunTime());
    this.functions = new Functions(this, owner);
    try {
      state.boot(
          requireNonNull(library.find("runtime/boot")),
          this::answer,
          profile.packed(),
          profile.seesJava());
    } catch (RuntimeException broken) {
      closed = true;
      state.close();
      throw broken;
    }
  }

  /** Delivers another service's message. */
  public void message(
      int protocol,
      long session,
      long source,
      @Nullable ReplyHandler replyHandler,
      ByteString bytes) {
    deliver(MESSAGE, protocol, session, source, ticketOf(replyHandler), bytes);
  }

  /** Gives a session its results, or else the failure. */
  public void resume(long session, @Nullable ByteString results, @Nullable Throwable failure) {
    deliver(
        RESUME,
        session,
        failure == null ? 1 : 0,
        0,
        0,
        failure == null
            ? requireNonNullElse(results, ByteString.EMPTY)
            : ScriptError.pack(failure));
  }

  void callback(long id, @Nullable ReplyHandler replyHandler, ByteString arguments) {
    deliver(CALLBACK, id, 0, 0, ticketOf(replyHandler), arguments);
  }

  private long ticketOf(@Nullable ReplyHandler replyHandler) {
    if (replyHandler == null) {
      return 0;
    }
    replyHandlers.put(++lastTicket, replyHandler);
    return lastTicket;
  }

  private void deliver(int event, long a, long b, long c, long ticket, ByteString bytes) {
    if (running) {
      deferred.add(() -> dispatch(event, a, b, c, ticket, bytes));
      return;
    }
    running = true;
    try {
      dispatch(event, a, b, c, ticket, bytes);
      for (Runnable next = deferred.poll(); next != null; next = deferred.poll()) {
        next.run();
      }
    } finally {
      running = false;
    }
  }

  private void dispatch(int event, long a, long b, long c, long ticket, ByteString bytes) {
    if (closed) {
      return;
    }
    events++;
    runTime.restart();
    began = System.nanoTime();
    try {
      boolean mayBePacked = event != MESSAGE || a == LUA_PROTOCOL;
      obey(state.dispatch(event, a, b, c, ticket, bytes, mayBePacked));
    } catch (ScriptError outsideAnyTask) {
      fail(ticket, outsideAnyTask);
    }
    busyNanos += System.nanoTime() - began;
  }

  private void obey(ByteString commands) {
    ByteBuffer in = commands.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    while (in.hasRemaining()) {
      int code = in.get();
      long a = in.getLong();
      long b = in.getLong();
      long c = in.getLong();
      long d = in.getLong();
      int protocol = Byte.toUnsignedInt(in.get());
      int length = in.getInt();
      ByteString bytes = ByteString.copyFrom(in, length);
      try {
        switch (code) {
          case REPLY ->
              Optional.ofNullable(replyHandlers.remove(a))
                  .ifPresent(replyHandler -> replyHandler.reply(bytes));
          case FAIL -> fail(a, ScriptError.unpack(bytes));
          case POST -> owner.onPost(a, b, c, d, protocol, bytes);
          case TIMER -> owner.onTimer(a, b);
          case SIZE -> owner.onSize(a);
          case ABORT -> owner.onAbort(bytes.toStringUtf8());
          default -> throw new IllegalStateException("no command has the code " + code);
        }
      } catch (RuntimeException failure) {
        owner.onError(failure);
      }
    }
  }

  private void fail(long ticket, RuntimeException failure) {
    ReplyHandler replyHandler = replyHandlers.remove(ticket);
    if (replyHandler == null) {
      owner.onError(failure);
    } else {
      replyHandler.fail(failure);
    }
  }

  /**
   * Runs a Java function for Lua. It never throws, since that could crash the JVM in the binding.
   */
  private ByteString answer(int function, long session, ByteString arguments, ByteString commands) {
    try {
      obey(commands);
      return switch (function) {
        case FIND_BUNDLED ->
            requireNonNullElse(library.find(arguments.toStringUtf8()), ByteString.EMPTY);
        case FIND_FUNCTION -> functions.find(read(arguments));
        case IS_OVERDUE -> isOverdue() ? Functions.SUCCESS : ByteString.EMPTY;
        case RESTART_CLOCK -> restartClock();
        case FLUSH -> ByteString.EMPTY;
        case UNPACK -> Functions.SUCCESS.concat(arguments);
        default -> functions.call(function, session, arguments);
      };
    } catch (Throwable failure) {
      owner.onError(failure);
      return Packed.of(false, null, null, failure.toString());
    }
  }

  private boolean isOverdue() {
    double used = runTime.read();
    return used > MOST_OVERRUN || (used > 1 && owner.onOverdue());
  }

  private ByteString restartClock() {
    runTime.restart();
    return ByteString.EMPTY;
  }

  Arguments read(ByteString packed) {
    return new Arguments(this, packed, owner::post);
  }

  void reportLate(@Nullable Throwable failure) {
    if (failure != null) {
      owner.onError(requireNonNullElse(failure.getCause(), failure));
    }
  }

  /** How many events it has had. */
  public long events() {
    return events;
  }

  /** The time that all its events have taken. */
  public Duration busy() {
    return busyWithThis().plusNanos(busyNanos);
  }

  /** The time that the current event has taken so far. */
  public Duration busyWithThis() {
    return Duration.ofNanos(running ? System.nanoTime() - began : 0);
  }

  /** Closes the coroutines that wait, and frees the VM. Later events are dropped. */
  @Override
  public void close() {
    if (running) {
      deferred.add(this::free);
    } else {
      running = true;
      free();
      running = false;
    }
  }

  private void free() {
    dispatch(CLOSE, 0, 0, 0, 0, ByteString.EMPTY);
    if (!closed) {
      closed = true;
      state.close();
    }
  }
}
