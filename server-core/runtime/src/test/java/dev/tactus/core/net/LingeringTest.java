package dev.tactus.core.net;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.tactus.api.service.Service;
import dev.tactus.core.config.Conf;
import dev.tactus.core.config.ConfReader;
import dev.tactus.core.service.NoRemoteServices;
import dev.tactus.core.service.PluginScope;
import dev.tactus.core.service.RepeatCheck;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Simulation;
import dev.tactus.core.value.Values;
import io.netty.buffer.Unpooled;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** How long a socket stays that has nobody to read it, or nobody to own it. */
class LingeringTest {
  private record Plugin(String id, Values values, ClassLoader classLoader) implements PluginScope {}

  private final Conf conf = new ConfReader(Path.of("."), Map.of()).parse("", "", List.of());
  private final SlowSocket channel = new SlowSocket();

  private void assertClosesAfter(int seconds) {
    channel.runPendingTasks();
    channel.advanceTimeBy(seconds - 1, TimeUnit.SECONDS);
    channel.runPendingTasks();
    assertThat(channel.isOpen()).isTrue();

    channel.advanceTimeBy(1, TimeUnit.SECONDS);
    channel.runScheduledPendingTasks();
    channel.runPendingTasks();
    assertThat(channel.isOpen()).isFalse();
  }

  @Test
  void aClientHasTwoSecondsToTakeTheRest() {
    Link link = new TcpLink(channel.guard(), PackFraming.forClient(0), conf.limits());
    link.send(new byte[1]);
    link.close();

    assertClosesAfter(2);
  }

  @Test
  void aPluginsPeerHasHalfAMinuteToTakeTheRest() {
    ChannelStream stream = ChannelStream.over(channel);
    stream.write(ByteString.copyFromUtf8("bye"));
    stream.close();

    assertClosesAfter(30);
  }

  @Test
  void anAbandonedSocketWaitsAMinuteForAnOwner() {
    Simulation simulation = new Simulation();
    PluginScope plugin = new Plugin("test", new Values(), getClass().getClassLoader());
    ServiceCell owner =
        new Services(simulation, simulation, conf, new NoRemoteServices(), RepeatCheck.NONE)
            .launch(plugin, "gate", self -> new Service() {});
    ChannelStream stream = ChannelStream.over(channel);
    stream.ownership.offerTo(owner, stream::release);
    owner.stop();
    simulation.settle();

    assertClosesAfter(60);
  }

  @Test
  void aClientThatKeepsSendingHasTwoMoreToCloseItsSide() {
    channel.guard();
    LingeringClose.after(channel.newSucceededFuture());
    assertThat(channel.isOutputShutdown()).isTrue();
    channel.writeInbound(Unpooled.buffer().writeByte(1));

    assertThat(channel.inboundMessages()).isEmpty();
    assertClosesAfter(2);
  }
}
