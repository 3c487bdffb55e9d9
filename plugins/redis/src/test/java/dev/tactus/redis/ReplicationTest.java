package dev.tactus.redis;

import static dev.tactus.store.contract.Records.A;
import static dev.tactus.store.contract.Records.ID;
import static dev.tactus.store.contract.Records.START;
import static dev.tactus.store.contract.Records.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static redis.clients.jedis.params.ClientKillParams.clientKillParams;

import dev.tactus.ports.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;

/** Nothing is acknowledged that a failover could take back. */
class ReplicationTest extends NodeFixture {
  private static final String AWAY = "503 redis_away";

  private int startWithReplica(Duration timeout) throws IOException {
    start(Settings.Mode.STANDALONE);
    settings = server.settings(server.addresses(), timeout);
    return server.addReplicaOf(0);
  }

  @Test
  void noWriteIsAcknowledgedOrShownBeforeAReplicaHasIt() throws IOException {
    int replica = startWithReplica(Duration.ofMillis(500));
    Node ann = boot("ann");
    Node bob = boot("bob");
    eventually(() -> append(ann.journal(), START));

    server.signal(replica, "STOP");
    assertThat(ann.count(GUILD)).isEqualTo(AWAY);
    assertThat(bob.read(GUILD)).isEqualTo(AWAY);
    assertThat(outcome(ann.journal().append(ID, List.of(A), false)))
        .contains("no replica confirms");
    server.signal(replica, "CONT");

    eventually(() -> assertThat(bob.read(GUILD)).isEqualTo("1"));
  }

  @Test
  void aPrimaryWhoseOnlyReplicaHasLeftIsUsedAgainAfterFifteenTimeouts() throws IOException {
    int replica = startWithReplica(Duration.ofMillis(300));
    Node ann = boot("ann");
    eventually(() -> assertThat(ann.read(GUILD)).isEqualTo("none"));

    long began = System.nanoTime();
    server.signal(replica, "KILL");
    eventually(() -> assertThat(ann.read(GUILD)).isEqualTo(AWAY));
    eventually(() -> assertThat(ann.count(GUILD)).containsOnlyDigits());

    assertThat(Duration.ofNanos(System.nanoTime() - began))
        .isGreaterThan(settings.timeout().multipliedBy(15));
    assertThat(log.text()).contains("has no replica left");
  }

  @Test
  void afterAFailoverNoWriteGoesBackToTheFormerPrimary() throws IOException {
    start(Settings.Mode.STANDALONE);
    // As after an earlier failover, the first primary is itself a promoted replica.
    int former = server.addReplicaOf(0);
    server.on(former, Jedis::replicaofNoOne);
    int successor = server.addReplicaOf(former);
    try (LossyRelay address = new LossyRelay(server.port(former))) {
      settings = server.through(address);
      RedisJournal journal = Backends.journal(settings, log.logger());
      journal.connect();
      try {
        journal.join("ann");
        append(journal, START);
        server.on(successor, Jedis::replicaofNoOne);
        redirect(address, former, successor);
        append(journal, A);

        redirect(address, successor, former);

        assertThat(outcome(journal.append(ID + 1, List.of(START), false))).contains("replaced");
      } finally {
        journal.close();
      }
    }
  }

  private void redirect(LossyRelay address, int from, int to) {
    address.leadTo(server.port(to));
    server.on(from, node -> node.clientKill(clientKillParams().type(ClientType.NORMAL)));
  }

  @Test
  void aConnectionThatIsInUseDuringAFailoverIsNotLentAgain() throws IOException {
    start(Settings.Mode.STANDALONE);
    try (RedisPool pool = RedisPool.open(settings, log.logger())) {
      Connection old = pool.connections().getConnection();
      pool.renewConnections();
      old.close();

      try (Connection next = pool.connections().getConnection()) {
        assertThat(next).isNotSameAs(old);
      }
    }
  }

  @Test
  void aRedisThatForbidsWaitIsUsedAndNamed() throws IOException {
    startWithReplica(Duration.ofSeconds(10));
    server.on(0, node -> node.aclSetUser("default", "-wait"));

    assertThat(boot("ann").count(GUILD)).isEqualTo("1");
    assertThat(log.text()).contains("Redis forbids WAIT");
  }

  @Test
  void aDeadSentinelIsPassedOverAndAWrongNameIsNamed() throws IOException {
    start(Settings.Mode.SENTINEL);
    String dead = "127.0.0.1:" + Ports.reserve();
    settings = server.settings(List.of(dead, server.addresses().get(0)), settings.timeout());
    assertThat(boot("ann").count(GUILD)).isEqualTo("1");

    settings =
        new Settings(
            Settings.Mode.SENTINEL,
            server.addresses(),
            new Settings.Sentinel("typo", null, null),
            null,
            null,
            settings.tls(),
            "test",
            1,
            settings.timeout(),
            Duration.ZERO,
            1);
    assertThatThrownBy(() -> boot("bob")).hasMessageContaining("monitors no primary named 'typo'");
  }
}
