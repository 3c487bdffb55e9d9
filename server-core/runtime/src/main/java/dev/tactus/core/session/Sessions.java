package dev.tactus.core.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tactus.api.Player;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The sessions that this node holds. Safe on any thread. */
public final class Sessions implements Presence {
  final Map<Player, Session> online = new ConcurrentHashMap<>();

  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong lastNumber;

  /** Connections and attachments are numbered from {@code firstNumber}. */
  public Sessions(long firstNumber, MeterRegistry meters) {
    this.lastNumber = new AtomicLong(firstNumber);
    Gauge.builder("players", online::size).register(meters);
  }

  long nextNumber() {
    return lastNumber.incrementAndGet();
  }

  @Override
  public @Nullable Session find(Player player) {
    return online.get(player);
  }

  @Override
  public CompletionStage<?> follow(Player player) {
    return completedFuture(null);
  }

  @Override
  public void unfollow(Player player) {}

  @Override
  public void listen(Listener listener) {
    listeners.add(listener);
  }

  public int count() {
    return online.size();
  }

  public void pushToAll(PushMessage push) {
    online.values().forEach(session -> session.push(push));
  }

  void onChanged(Player player) {
    listeners.forEach(listener -> listener.onChanged(player));
  }

  void onEnded(Player player) {
    listeners.forEach(listener -> listener.onSessionEnded(player));
  }
}
