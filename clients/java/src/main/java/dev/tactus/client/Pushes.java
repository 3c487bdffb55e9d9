package dev.tactus.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Hands pushes to the listeners of their route. A room greets a player before another thread can
 * listen to it, so the last pushes that had no listener wait for their route's first.
 */
final class Pushes {
  static final int MAX_UNHEARD = 64;

  private record Route(int type, int action) {}

  private record Unheard(Route route, Data data) {}

  private final Loop loop;
  private final Map<Route, Listeners<Data>> listeners = new ConcurrentHashMap<>();
  private final Map<Route, Listeners<Data>> heard = new HashMap<>();
  private final Deque<Unheard> unheard = new ArrayDeque<>(0);

  Pushes(Loop loop) {
    this.loop = loop;
  }

  /** Safe on any thread. */
  Subscription listen(int type, int action, Consumer<Data> listener) {
    Route route = new Route(type, action);
    Listeners<Data> ofRoute = listeners.computeIfAbsent(route, unused -> new Listeners<>());
    return ofRoute.add(
        listener,
        loop,
        () -> {
          heard.put(route, ofRoute);
          return takeUnheard(route);
        });
  }

  private Stream<Data> takeUnheard(Route route) {
    List<Unheard> taken = unheard.stream().filter(push -> push.route().equals(route)).toList();
    unheard.removeAll(taken);
    return taken.stream().map(Unheard::data);
  }

  void deliver(Incoming push) {
    Route route = new Route(push.type(), push.action());
    Listeners<Data> ofRoute = heard.get(route);
    if (ofRoute != null) {
      ofRoute.tell(push.data());
      return;
    }
    if (unheard.size() == MAX_UNHEARD) {
      unheard.removeFirst();
    }
    unheard.addLast(new Unheard(route, push.data()));
  }
}
