package dev.tactus.store.contract;

import static dev.tactus.store.contract.Records.done;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.spi.cluster.OwnerTable.Lease;
import dev.tactus.spi.cluster.OwnerTable.Renewal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Leases, bars and the choice of who fails a node over. */
abstract class LeaseChecks extends JournalChecks {
  private static final Duration LENGTH = Duration.ofMinutes(10);
  private static final Lease ANN = new Lease(1, "ann", "live", LENGTH);
  private static final Lease BOB = new Lease(2, "bob", "live", LENGTH);
  private static final Lease CAT = new Lease(3, "cat", "live", LENGTH);

  /** Another incarnation with ann's server id. */
  private static final Lease AMY = new Lease(1, "amy", "live", LENGTH);

  private static final Renewal CALM = new Renewal(true, List.of(), List.of());

  LeaseChecks(SharedJournalContract backend) {
    super(backend);
  }

  private Map<String, Long> acquire(Lease lease, boolean barsLapsed) {
    return done(table(lease.node()).acquire(lease, barsLapsed));
  }

  private void join(Lease... leases) {
    for (Lease lease : leases) {
      assertThat(acquire(lease, false)).isEmpty();
    }
  }

  private Renewal renew(Lease lease, boolean barsLapsed, boolean takesFailovers) {
    return done(table(lease.node()).renew(lease, barsLapsed, takesFailovers));
  }

  private Renewal renew(Lease lease) {
    return renew(lease, false, false);
  }

  private Optional<String> holder(int serverId) {
    return done(table("observer").leaseHolder(serverId));
  }

  private void bar(String node) {
    done(table("observer").bar(node));
  }

  private void kill(String node) {
    backend.kill(node(node), node);
  }

  @Test
  void aLeaseIsHeldOnlyOnceItIsAcquired() {
    assertThat(renew(ANN).isHeld()).isFalse();
    assertThat(holder(1)).isEmpty();

    join(ANN, BOB, ANN);

    assertThat(renew(ANN, true, true)).isEqualTo(CALM);
    assertThat(holder(1)).contains("ann");
    assertThat(holder(2)).contains("bob");
  }

  @Test
  void aLiveRivalKeepsItsServerIdAndShowsItsRenewals() {
    join(ANN, BOB);

    Map<String, Long> rivals = acquire(AMY, true);

    assertThat(rivals).containsOnlyKeys("ann");
    assertThat(acquire(AMY, true)).isEqualTo(rivals);
    assertThat(renew(ANN)).isEqualTo(CALM);
    assertThat(acquire(AMY, true)).containsOnlyKeys("ann").isNotEqualTo(rivals);
    assertThat(renew(AMY).isHeld()).isFalse();
    assertThat(holder(1)).contains("ann");
  }

  @Test
  void everyNodeOfAnotherClusterIsARival() {
    Lease stranger = new Lease(9, "stranger", "staging", LENGTH);
    join(ANN, BOB);
    assertThat(acquire(stranger, true)).containsOnlyKeys("ann", "bob");
    kill("ann");
    assertThat(acquire(stranger, false)).containsOnlyKeys("bob");
    assertThat(holder(9)).isEmpty();
    bar("bob");

    join(stranger);

    assertThat(acquire(CAT, true)).containsOnlyKeys("stranger");
  }

  @Test
  void aRestartAfterACrashNeedNotWaitForTheLease() {
    join(ANN);
    kill("ann");

    join(AMY);

    assertThat(holder(1)).contains("amy");
    assertThat(renew(AMY, false, true))
        .isEqualTo(new Renewal(true, List.of("ann"), List.of("ann")));
  }

  @Test
  void aNodeThatAcquiresUnderANewNameIsDisconnectedUnderTheOld() {
    join(ANN);

    assertThat(done(table("ann").acquire(AMY, false))).isEmpty();

    assertThat(renew(ANN)).isEqualTo(new Renewal(false, List.of("ann"), List.of()));
    assertThat(done(table("bob").barIfDisconnected("amy"))).isFalse();
  }

  @Test
  void aLapsedRivalIsBarredOnlyWhenAsked() {
    join(ANN);
    backend.letTimePass(LENGTH);

    assertThat(acquire(AMY, false)).containsOnlyKeys("ann");
    assertThat(holder(1)).contains("ann");
    assertThat(acquire(AMY, true)).isEmpty();
    assertThat(renew(ANN).isHeld()).isFalse();
    assertThat(holder(1)).contains("amy");
  }

  @Test
  void aRenewalExtendsEvenALapsedLeaseByItsLength() {
    join(ANN, BOB);
    backend.letTimePass(LENGTH.multipliedBy(2));
    assertThat(renew(ANN)).isEqualTo(CALM);
    backend.letTimePass(LENGTH.minusMinutes(1));
    assertThat(renew(BOB)).isEqualTo(CALM);
    assertThat(renew(BOB, true, true)).isEqualTo(CALM);

    backend.letTimePass(Duration.ofMinutes(1));

    assertThat(renew(BOB, false, true)).isEqualTo(CALM);
    assertThat(renew(BOB, true, true)).isEqualTo(new Renewal(true, List.of("ann"), List.of("ann")));
    assertThat(holder(1)).isEmpty();
  }

  @Test
  void aRenewalThatHasWaitedOutAFreezeBarsNobody() {
    join(ANN, BOB);
    backend.letTimePass(LENGTH.multipliedBy(2));

    assertThat(renew(BOB, true, true)).isEqualTo(CALM);

    assertThat(renew(ANN, true, true)).isEqualTo(CALM);
    assertThat(renew(BOB, true, true)).isEqualTo(CALM);
  }

  @Test
  void aNodeBarsLapsedOnesOnlyWithinHalfALeaseOfItsLastRenewal() {
    Duration half = LENGTH.dividedBy(2);
    join(ANN, BOB);
    backend.letTimePass(LENGTH);
    assertThat(renew(BOB)).isEqualTo(CALM);

    backend.letTimePass(half.plusSeconds(1));
    assertThat(renew(BOB, true, true)).isEqualTo(CALM);
    assertThat(holder(1)).contains("ann");

    backend.letTimePass(half.minusSeconds(30));
    assertThat(renew(BOB, true, true)).isEqualTo(new Renewal(true, List.of("ann"), List.of("ann")));
    assertThat(holder(1)).isEmpty();
  }

  @Test
  void aLateRenewalStillTakesOnFailovers() {
    join(ANN, BOB, CAT);
    bar("cat");
    backend.letTimePass(LENGTH);

    assertThat(renew(BOB, true, true)).isEqualTo(new Renewal(true, List.of("cat"), List.of("cat")));
  }

  @Test
  void aBarredNodeChangesNothingAndNeverGetsALeaseAgain() {
    join(ANN, BOB);
    bar("ann");
    backend.letTimePass(LENGTH);

    assertThat(renew(ANN, true, true)).isEqualTo(new Renewal(false, List.of("ann"), List.of()));
    assertThat(renew(BOB, false, true).failovers()).containsExactly("ann");
    done(table("bob").forget("ann"));
    backend.letTimePass(LENGTH);
    assertThat(acquire(ANN, true)).isEmpty();
    assertThat(renew(ANN).isHeld()).isFalse();
    assertThat(holder(1)).isEmpty();

    join(AMY);
    backend.letTimePass(LENGTH);
    assertThat(acquire(ANN, true)).containsOnlyKeys("amy");
  }

  @Test
  void aClosedPortBarsOnlyANodeThatIsAlsoDisconnected() {
    join(ANN, BOB);
    backend.letTimePass(LENGTH);
    assertThat(done(table("bob").barIfDisconnected("ann"))).isFalse();
    assertThat(renew(BOB)).isEqualTo(CALM);

    kill("ann");

    assertThat(renew(BOB)).as("a lost connection alone").isEqualTo(CALM);
    assertThat(done(table("bob").barIfDisconnected("ann"))).isTrue();
    assertThat(done(table("bob").barIfDisconnected("ann"))).isTrue();
    assertThat(renew(BOB).barred()).containsExactly("ann");
    assertThat(holder(1)).isEmpty();
  }

  @Test
  void aNameWithNoLeaseIsBarredAndFailedOverToo() {
    join(BOB);
    bar("ghost");
    assertThat(done(table("bob").barIfDisconnected("shade"))).isTrue();
    assertThat(renew(BOB, false, true).failovers()).containsExactlyInAnyOrder("ghost", "shade");
    done(table("bob").forget("ghost"));
    assertThat(renew(BOB, false, true).failovers()).containsExactly("shade");

    bar("ghost");

    assertThat(renew(BOB, false, true).failovers()).containsExactlyInAnyOrder("ghost", "shade");
  }

  @Test
  void oneNodeAtATimeFailsABarredNodeOver() {
    join(ANN, BOB, CAT);
    bar("ann");
    assertThat(renew(CAT)).isEqualTo(new Renewal(true, List.of("ann"), List.of()));
    assertThat(renew(BOB, false, true).failovers()).containsExactly("ann");
    bar("ann");
    assertThat(renew(CAT).failovers()).isEmpty();
    assertThat(renew(CAT, false, true).failovers()).isEmpty();
    assertThat(renew(BOB, false, true).failovers()).containsExactly("ann");

    assertThat(renew(BOB).failovers()).as("given up").isEmpty();
    assertThat(renew(CAT, false, true).failovers()).containsExactly("ann");
    assertThat(renew(BOB, false, true).failovers()).isEmpty();

    bar("cat");
    assertThat(renew(BOB, false, true).failovers()).containsExactlyInAnyOrder("ann", "cat");
  }

  @Test
  void aBarIsReportedForAMinuteOrUntilItIsForgotten() {
    join(BOB);
    bar("ann");
    bar("cat");
    done(table("bob").forget("ann"));
    done(table("bob").forget("bob"));

    backend.letTimePass(Duration.ofSeconds(30));
    assertThat(renew(BOB).barred()).containsExactlyInAnyOrder("ann", "cat");
    backend.letTimePass(Duration.ofSeconds(31));
    assertThat(renew(BOB).barred()).containsExactly("cat");
    done(table("bob").forget("cat"));
    assertThat(renew(BOB, true, true)).isEqualTo(CALM);
  }
}
