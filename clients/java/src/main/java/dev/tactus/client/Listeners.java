package dev.tactus.client;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Those who listen for one kind of event. One that throws is logged, and troubles no other. */
final class Listeners<T> {
  private static final System.Logger LOG = System.getLogger(Client.class.getName());

  /** Its identity is its own, so a listener that was added twice is removed once. */
  final class Entry implements Subscription {
    private final Consumer<T> listener;
    private volatile boolean cancelled;

    private Entry(Consumer<T> listener) {
      this.listener = listener;
    }

    void tell(T event) {
      try {
        if (!cancelled) {
          listener.accept(event);
        }
      } catch (RuntimeException | AssertionError failure) {
        LOG.log(System.Logger.Level.ERROR, "A client's listener threw", failure);
      }
    }

    @Override
    public void cancel() {
      cancelled = true;
      entries.remove(this);
    }
  }

  private final List<Entry> entries = new CopyOnWriteArrayList<>();

  /** Safe on any thread, as is the other {@code add}. */
  Subscription add(Consumer<T> listener) {
    Entry entry = new Entry(listener);
    entries.add(entry);
    return entry;
  }

  /** Adds a listener on the loop, where it first hears what it has missed. */
  Subscription add(Consumer<T> listener, Loop loop, Supplier<Stream<T>> missed) {
    Entry entry = new Entry(listener);
    loop.execute(
        () -> {
          entries.add(entry);
          missed.get().forEach(entry::tell);
          entries.removeIf(each -> each.cancelled);
        });
    return entry;
  }

  void tell(T event) {
    entries.forEach(entry -> entry.tell(event));
  }
}
