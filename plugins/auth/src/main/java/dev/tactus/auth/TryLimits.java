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
 * Limits guessing without handing strangers a way to lock a player out. One address runs out of
 * tries at a name long before the name does, and the address of a name's last login isn't held to
 * the name's limit at all.
 */
final class TryLimits {
  private static final int IPV6_NETWORK_BYTES = 8;
  private static final String LOOPBACK = "loopback";

  private record Charge(Allowances allowances, String key) {}

  private final Allowances byNameAndAddress;
  private final Allowances byName;
  private final Allowances byAddress;
  private final Map<String, String> homes = new Recent<>();

  TryLimits(Settings.Tries tries) {
    byNameAndAddress = new Allowances(tries.perNameAndAddress(), tries.window());
    byName = new Allowances(tries.perName(), tries.window());
    byAddress = new Allowances(tries.perAddress(), tries.window());
  }

  /** Counts a try as a wrong guess until it is known to be something else, or throws a 429. */
  Try count(String name, String address, Instant now) {
    String network = networkOf(address);
    List<Charge> guess = new ArrayList<>();
    guess.add(new Charge(byNameAndAddress, network + " " + name));
    if (!network.equals(homes.get(name))) {
      guess.add(new Charge(byName, name));
    }
    List<Charge> all = new ArrayList<>(guess);
    if (!network.equals(LOOPBACK)) { // A local proxy speaks for everyone.
      all.add(new Charge(byAddress, network));
    }
    Duration delay =
        Collections.max(all.stream().map(one -> one.allowances().delay(one.key(), now)).toList());
    if (delay.compareTo(Duration.ZERO) > 0) {
      long seconds = delay.minusNanos(1).toSeconds() + 1;
      throw new TactusException(
          429, "too_many_tries", "Too many tries. Try again in " + seconds + " s.");
    }
    all.forEach(one -> one.allowances().take(one.key(), now));
    return new Try(name, network, guess, now);
  }

  /** One household has one IPv4 address, but a whole /64 of IPv6. */
  private static String networkOf(String address) {
    if (!address.contains(":")) {
      return address.startsWith("127.") ? LOOPBACK : address;
    }
    try {
      // In brackets it can only be a literal, so nothing is looked up.
      InetAddress parsed = InetAddress.getByName("[" + address.split("%", 2)[0] + "]");
      byte[] bytes = parsed.getAddress();
      return parsed.isLoopbackAddress()
          ? LOOPBACK
          : HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, IPV6_NETWORK_BYTES));
    } catch (UnknownHostException malformed) {
      return address;
    }
  }

  /** A try that has been counted. Its address pays for it in any case, since it costs a hash. */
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
      homes.put(name, network);
    }

    void wasNoGuess() {
      guess.forEach(one -> one.allowances().giveBack(one.key(), at));
    }
  }
}
