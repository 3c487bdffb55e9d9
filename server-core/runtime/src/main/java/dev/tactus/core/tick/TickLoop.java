package dev.tactus.core.tick;

import dev.tactus.api.service.Event;
import dev.tactus.core.config.Conf;
import dev.tactus.core.service.ServiceCell;
import dev.tactus.core.service.Services;
import dev.tactus.core.service.Topics;
import dev.tactus.core.service.Workers;
import dev.tactus.core.timer.Cadence;
import dev.tactus.core.timer.Durations;
import dev.tactus.core.timer.Scheduler;
import dev.tactus.core.timer.Throttle;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import jdk.jfr.FlightRecorder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node's tick. It has no thread of its own and never waits, so a slow service doesn't delay the
 * next tick for the others.
 */
public final class TickLoop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("tick");

  private final Conf conf;
  private final Scheduler clock;
  private final Workers workers;
  private final Topics topics;
  private final Timer tickTime;
  private final Throttle quotaWarnings;
  private final Hooks tickHooks = new Hooks();
  private final Hooks sleepHooks = new Hooks();
  private final AtomicInteger openTicks = new AtomicInteger();
  private final AtomicLong longestTick = new AtomicLong();
  private volatile double load;
  private volatile long nextBeat;
  private volatile boolean closed;
  private long cycle;
  private long sampledAt;
  private long sampledBusy;

  public TickLoop(Conf conf, Services services, Workers workers, MeterRegistry meters) {
    this.conf = conf;
    this.clock = services.clock();
    this.workers = workers;
    this.topics = services.topics();
    this.quotaWarnings = new Throttle(clock, Duration.ofSeconds(5));
    this.tickTime = meters.timer("tick_time");
    Gauge.builder("app_load", () -> load).register(meters);
  }

  public void onTick(ServiceCell cell, LongConsumer hook) {
    tickHooks.add(cell, hook);
  }

  public void onTickEvery(ServiceCell cell, Duration period, LongConsumer hook) {
    long length = Durations.nanos(period);
    if (length == 0) {
      throw new IllegalArgumentException("the period must be more than 0");
    }
    AtomicLong due = new AtomicLong(clock.nanos() + length);
    onTick(
        cell,
        number -> {
          long late = clock.nanos() - due.get();
          if (late >= 0) {
            due.addAndGet((late / length + 1) * length);
            hook.accept(number);
          }
        });
  }

  public void beforeSleep(ServiceCell cell, Consumer<Duration> hook) {
    sleepHooks.add(cell, left -> hook.accept(Duration.ofNanos(left)));
  }

  public double load() {
    return load;
  }

  public void start() {
    sampledAt = clock.nanos();
    sampledBusy = workers.meanBusyNanos();
    // With no tick, the load is still sampled once a second.
    awaitBeat(new Cadence(Math.max(1, conf.tickHertz()), sampledAt));
  }

  private void awaitBeat(Cadence cadence) {
    nextBeat = cadence.deadline();
    clock.at(nextBeat, () -> beat(cadence));
  }

  private void beat(Cadence cadence) {
    if (closed) {
      return;
    }
    long now = clock.nanos();
    cadence.advance(now);
    sampleLoad(now, cadence.interval());
    awaitBeat(cadence);
    if (conf.tickHertz() > 0) {
      tick(++cycle, now);
    }
  }

  private void sampleLoad(long now, long interval) {
    long busy = workers.meanBusyNanos();
    double ticking = (double) longestTick.getAndSet(0) / interval;
    double working = (double) (busy - sampledBusy) / Math.max(1, now - sampledAt);
    double work = openTicks.get() > 0 ? 1 : Math.min(1, Math.max(ticking, working));
    load = (1 - conf.loadSmoothBias()) * load + conf.loadSmoothBias() * work;
    sampledAt = now;
    sampledBusy = busy;
  }

  private void tick(long number, long began) {
    Runnable endPhase = beginPhase("tick", number);
    openTicks.incrementAndGet();
    tickHooks.run(
        () -> number,
        () -> {
          endPhase.run();
          account(number, Duration.ofNanos(clock.nanos() - began));

          sleepHooks.run(
              () -> Math.max(0, nextBeat - clock.nanos()), beginPhase("before sleep", number));
        });
  }

  /**
   * Returns a task that ends the phase. Does nothing unless Flight Recorder is in use, because
   * loading an event class takes over 100 ms.
   */
  private static Runnable beginPhase(String name, long number) {
    if (!FlightRecorder.isInitialized()) {
      return () -> {};
    }
    Phase phase = new Phase(name, number);
    phase.begin();
    return phase::commit;
  }

  private void account(long number, Duration took) {
    longestTick.accumulateAndGet(took.toNanos(), Math::max);
    openTicks.decrementAndGet();
    tickTime.record(took);
    if (took.compareTo(conf.quotaPerTick()) > 0) {
      if (quotaWarnings.tryPass()) {
        LOG.warn(
            "Tick {} took {} ms, over the quota_per_tick of {} ms",
            number,
            took.toMillis(),
            conf.quotaPerTick().toMillis());
      }
      topics.raise(new Event.TickOverQuota(number, took));
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
