package dev.tactus.lua;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.tactus.api.service.ServiceContext;
import dev.tactus.api.service.ServiceRef;
import dev.tactus.lua.vm.Arguments;
import dev.tactus.lua.vm.Functions;
import dev.tactus.lua.vm.Packed;
import dev.tactus.lua.vm.Vm;
import dev.tactus.spi.net.Tcp;
import dev.tactus.spi.net.TcpListener;
import dev.tactus.spi.net.TcpStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The module {@code socket}. {@code sockets.lua} is the other side. */
final class SocketFunctions {
  private static final int CLIENT_PROTOCOL = 3;
  private static final int SOCKET_PROTOCOL = 6;

  private static final int DATA = 1;
  private static final int END = 2;
  private static final int CLOSED = 3;
  private static final int ACCEPT = 4;
  private static final int BACKLOG = 5;
  private static final int UNWRITABLE = 6;

  /** The service that gets a connection's frames, and the source address that they carry. */
  private record Forward(ServiceRef agent, long source) {}

  private final LuaEnvironment environment;
  private final Descriptors descriptors;
  private final ServiceContext context;
  private final Consumer<Consumer<Vm>> vm;
  private final Tcp tcp;
  private final Map<Long, Forward> forwards = new HashMap<>();

  SocketFunctions(LuaEnvironment environment, ServiceContext context, Consumer<Consumer<Vm>> vm) {
    this.environment = environment;
    this.descriptors = environment.descriptors;
    this.context = context;
    this.vm = vm;
    this.tcp = context.plugin().platform().tcp(context);
  }

  void define(Functions.Module module) {
    module.awaits("listen", this::listen);
    module.awaits("connect", this::connect);
    module.gives("start", given -> start(given.integer(1), false));
    module.gives("start_frames", given -> start(given.integer(1), true));
    module.does("forward", given -> forward(given.integer(1), given.integer(2), given.integer(3)));
    module.does("unforward", given -> forwards.remove(given.integer(1)));
    module.gives("is_writable", given -> isWritable(given.integer(1)));
    module.does("pause", given -> stream(given).ifPresent(stream -> stream.setReading(false)));
    module.does("resume", given -> stream(given).ifPresent(stream -> stream.setReading(true)));
    module.does("release", given -> stream(given).ifPresent(TcpStream::release));
    module.does("close", given -> close(given.integer(1), false));
    module.does("abort", given -> close(given.integer(1), true));
    module.awaits("await_closed", given -> whenClosed(given.integer(1)));
  }

  private Optional<TcpStream> stream(Arguments given) {
    return descriptors.stream(given.integer(1));
  }

  private CompletionStage<?> listen(Arguments given) {
    return tcp.listen(given.text(1), given.small(2), given.small(3))
        .thenApply(
            listener ->
                results(
                    descriptors.add(listener),
                    listener.localAddress().getAddress().getHostAddress(),
                    (long) listener.localAddress().getPort()))
        .exceptionally(SocketFunctions::refusal);
  }

  private CompletionStage<?> connect(Arguments given) {
    return tcp.connect(given.text(1), given.small(2))
        .thenApply(stream -> results(descriptors.add(stream)))
        .exceptionally(SocketFunctions::refusal);
  }

  private static Functions.Results results(@Nullable Object... values) {
    return new Functions.Results(Packed.of(values));
  }

  private static Functions.Results refusal(Throwable failure) {
    Throwable cause = requireNonNullElse(failure.getCause(), failure);
    return results(null, requireNonNullElse(cause.getMessage(), cause.toString()));
  }

  private boolean start(long fd, boolean inFrames) {
    Descriptors.Descriptor found =
        descriptors.find(fd).filter(open -> !open.isClosing).orElse(null);
    if (found == null) {
      return false;
    } else if (found.socket instanceof TcpListener listener) {
      tcp.accept(
          listener, stream -> tell(fd, ACCEPT, Packed.of(descriptors.add(stream), peerOf(stream))));
    } else if (found.socket instanceof TcpStream stream) {
      found.onBacklog =
          bytes -> context.post(() -> tell(fd, BACKLOG, Packed.of((bytes + 1023) / 1024)));
      tcp.read(stream, inFrames ? new Frames(fd, stream) : new Bytes(fd));
    }
    return true;
  }

  private static String peerOf(TcpStream stream) {
    return stream.remoteAddress().getAddress().getHostAddress()
        + ":"
        + stream.remoteAddress().getPort();
  }

  private void forward(long fd, long agent, long source) {
    if (!environment.registry.has(agent) && context.service(agent).isAlive()) {
      throw new IllegalArgumentException("frames go to Lua services only");
    }
    forwards.put(fd, new Forward(context.service(agent), source == 0 ? context.handle() : source));
  }

  private boolean isWritable(long fd) {
    return descriptors
        .find(fd)
        .filter(found -> !found.isClosing && found.socket instanceof TcpStream)
        .isPresent();
  }

  /** Lua doesn't wait for the outcome, so it hears of a failure afterwards. */
  void write(long fd, ByteString bytes) {
    Descriptors.Descriptor found = descriptors.find(fd).orElse(null);
    if (found == null || !found.write(bytes)) {
      tell(fd, UNWRITABLE, ByteString.EMPTY);
    }
  }

  private void close(long fd, boolean atOnce) {
    descriptors
        .find(fd)
        .ifPresent(
            found -> {
              found.isClosing = true;
              if (atOnce && found.socket instanceof TcpStream stream) {
                stream.abort();
              } else {
                found.socket.close();
              }
            });
  }

  private CompletionStage<?> whenClosed(long fd) {
    return context.adopt(
        descriptors
            .find(fd)
            .map(found -> found.socket.whenClosed().thenApply(closed -> true))
            .orElse(completedFuture(true)));
  }

  /** The fd and the event go where a session and a source would, so data needs no packing. */
  private void tell(long fd, int event, ByteString bytes) {
    vm.accept(alive -> alive.message(SOCKET_PROTOCOL, fd, event, null, bytes));
  }

  private class Bytes implements TcpStream.Receiver {
    final long fd;

    Bytes(long fd) {
      this.fd = fd;
    }

    @Override
    public void onData(ByteString bytes) {
      tell(fd, DATA, bytes);
    }

    @Override
    public void onEnd() {
      tell(fd, END, ByteString.EMPTY);
    }

    @Override
    public void onClosed(@Nullable String failure) {
      tell(fd, CLOSED, Packed.of(failure));
    }
  }

  /** Frames that have an agent never enter this service's VM. */
  private final class Frames extends Bytes {
    private final Be16Splitter splitter = new Be16Splitter();
    private final TcpStream stream;
    private boolean isCut;

    Frames(long fd, TcpStream stream) {
      super(fd);
      this.stream = stream;
    }

    @Override
    public void onData(ByteString bytes) {
      splitter.add(bytes);
      for (ByteString frame = splitter.next(); frame != null && !isCut; frame = splitter.next()) {
        Forward to = forwards.get(fd);
        if (to == null) {
          super.onData(frame);
        } else if (!to.agent()
                .send(Packet.METHOD, new Packet(CLIENT_PROTOCOL, fd, to.source(), false, frame))
            && to.agent().isAlive()) {
          // The agent must not see a stream with frames missing from it.
          isCut = true;
          stream.abort();
        }
      }
    }

    @Override
    public void onClosed(@Nullable String failure) {
      super.onClosed(isCut ? "the agent's mailbox is full" : failure);
    }
  }
}
