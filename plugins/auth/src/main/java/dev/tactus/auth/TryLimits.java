package dev.tactus.auth;

import dev.tactus.api.TactusException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Limits password guessing without letting strangers lock a player out. One address runs out of
 * tries for a name long before the name's own limit is reached, and that limit doesn't apply to the
 * address of the name's last login.
 */
final class TryLimits {
  private static final int IPV6_NETWORK_BYTES = 8;
  private static final String LOOPBACK = "loopback";

  private record Charge(TokenBuckets buckets, String key) {}

  private final TokenBuckets byNameAndAddress;
  private final TokenBuckets byName;
  private final TokenBuckets byAddress;
  private final Map<String, String> lastLoginNetworks = new LruMap<>();

  TryLimits(Settings.Tries tries) {
    byNameAndAddress = new TokenBuckets(tries.perNameAndAddress(), tries.window());
    byName = new TokenBuckets(tries.perName(), tries.window());
    byAddress = new TokenBuckets(tries.perAddress(), tries.window());
  }

  /** Counts a try as a wrong guess until it is known to be something else, or throws a 429. */
  Try count(String name, String address, Instant now) {
    String network = networkOf(address);
    List<Charge> guess = new ArrayList<>();
    guess.add(new Charge(byNameAndAddress, network + " " + name));
    if (!network.equals(lastLoginNetworks.get(name))) {
      guess.add(new Charge(byName, name));
    }
    List<Charge> all = new ArrayList<>(guess);
    if (!network.equals(LOOPBACK)) { // A local proxy speaks for everyone.
      all.add(new Charge(byAddress, network));
    }
    Duration delay =
        Collections.max(all.stream().map(one -> one.buckets().delay(one.key(), now)).toList());
    if (delay.compareTo(Duration.ZERO) > 0) {
      long seconds = delay.minusNanos(1).toSeconds() + 1;
      throw new TactusException(
          429, "too_many_tries", "Too many tries. Try again in " + seconds + " s.");
    }
    all.forEach(one -> one.buckets().take(one.key(), now));
    return new Try(name, network, guess, now);
  }

  /** Groups IPv6 addresses by their /64, since one household has a whole one. */
  private static String networkOf(String address) {
    if (!address.contains(":")) {
      return address.startsWith("127.") ? LOOPBACK : address;
    }
    try {
      // With brackets it must be a literal address, so no DNS lookup is made.
      InetAddress parsed = InetAddress.getByName("[" + address.split("%", 2)[0] + "]");
      byte[] bytes = parsed.getAddress();
      return parsed.isLoopbackAddress()
          ? LOOPBACK
          : HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, IPV6_NETWORK_BYTES));
    } catch (UnknownHostException malformed) {
      return address;
    }
  }

  /** A try that has been counted. It always counts against its address, since it costs a hash. */
  final class Try {
    private final String name;
    private final String network;
    private final List<Charge> guess;
    private final Instant at;

    private Try(String name, String network, List<Charge> guess, Instant at) {
      this.name = name;
      this.network = network;
      this.guess = guess;
      this.at = at;
    }

    void wasRight() {
      wasNoGuess();
      lastLoginNetworks.put(name, network);
    }

    void wasNoGuess() {
      guess.forEach(one -> one.buckets().giveBack(one.key(), at));
    }
  }
}
