package dev.tactus.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Holds a parser to memory in proportion to its input, whatever lengths that input claims. */
public final class Allocation {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final long ALLOWANCE = 512 * 1024;
  private static final long FOR_EACH_BYTE = 1024;

  /** Work that may be done again. */
  public interface Parse<T, E extends Exception> {
    T run() throws E;
  }

  private Allocation() {}

  /** Work that is over the bound is measured again, since its first run may have loaded classes. */
  public static <T, E extends Exception> T bounded(byte[] input, Parse<T, E> parse) throws E {
    long most = ALLOWANCE + FOR_EACH_BYTE * input.length;
    long start = allocated();
    try {
      return parse.run();
    } finally {
      if (allocated() - start > most) {
        assertThat(Math.min(costOf(parse), costOf(parse)))
            .as("bytes allocated for %d", input.length)
            .isLessThan(most);
      }
    }
  }

  private static long costOf(Parse<?, ?> parse) {
    long start = allocated();
    var unused = catchThrowable(parse::run);
    return allocated() - start;
  }

  private static long allocated() {
    return THREADS.getCurrentThreadAllocatedBytes();
  }
}
