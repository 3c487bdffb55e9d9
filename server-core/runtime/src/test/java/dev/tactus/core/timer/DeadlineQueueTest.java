package dev.tactus.core.timer;

import static java.util.Comparator.comparingLong;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DeadlineQueueTest {
  private record Entry(long deadline, long id) {}

  /** Many deadlines are equal, and an id may come back as a repeating timer's does. */
  @Property(seed = "1", tries = 10)
  void keepsTheOrderOfASortedSetOverManyRuns(@ForAll long seed) {
    Random random = new Random(seed);
    DeadlineQueue queue = new DeadlineQueue();
    NavigableSet<Entry> model =
        new TreeSet<>(comparingLong(Entry::deadline).thenComparingLong(Entry::id));
    int spread = 1 << random.nextInt(20);
    for (int id = 1; id <= 10 * DeadlineQueue.RUN_LENGTH; id++) {
      add(queue, model, new Entry(random.nextInt(spread), id));
      if (random.nextInt(3) == 0) {
        Entry first = removeFirst(queue, model);
        if (random.nextBoolean()) {
          add(queue, model, new Entry(first.deadline() + random.nextInt(spread), first.id()));
        }
      }
      if (random.nextInt(3 * DeadlineQueue.RUN_LENGTH) == 0) {
        int oldest = random.nextInt(id);
        queue.retain(kept -> kept > oldest && kept % 5 != 0);
        model.removeIf(entry -> entry.id() <= oldest || entry.id() % 5 == 0);
      }
    }
    while (!model.isEmpty()) {
      removeFirst(queue, model);
    }
  }

  private static void add(DeadlineQueue queue, NavigableSet<Entry> model, Entry entry) {
    queue.add(entry.deadline(), entry.id());
    model.add(entry);
  }

  private static Entry removeFirst(DeadlineQueue queue, NavigableSet<Entry> model) {
    Entry first = model.pollFirst();
    assertEquals(first, new Entry(queue.firstDeadline(), queue.firstId()));
    queue.removeFirst();
    assertEquals(model.size(), queue.size());
    return first;
  }
}
