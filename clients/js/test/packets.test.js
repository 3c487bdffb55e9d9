import assert from "node:assert/strict";
import { test } from "node:test";
import { DatagramChannel } from "../src/datagram-channel.js";
import { Fragments } from "../src/fragments.js";
import { MAX_MESSAGE_BYTES, Packets } from "../src/packets.js";
import { StateDecoder } from "../src/state-decoder.js";
import { ManualClock } from "./support/clock.js";
import { healed, packetOf, WHOLE } from "./support/messages.js";
import { randomBelow } from "./support/random.js";

/** A channel, with a server's end that answers pings while `isReachable`. */
function channelOf({
  isInTickingRoom = true,
  onMessage = (/** @type {Uint8Array} */ _) => {},
} = {}) {
  const clock = new ManualClock();
  const end = {
    clock,
    isReachable: true,
    isClosed: false,
    number: 0,
    newest: 0,
    /** @type {{ at: number, body: number[] }[]} */
    sent: [],
    /** @type {number[][]} */
    heard: [],
    /** @type {[number, boolean][]} */
    flow: [],
    /** @type {Uint8Array[]} */
    acknowledgements: [],
    /** @param {Iterable<number>[]} messages */
    say: (...messages) =>
      channel.receive(packetOf({ number: ++end.number, newest: end.newest }, ...messages)),
    /** Answers a ping after 10 ms, which no timer of a tab delays. @param {number} millis */
    run(millis) {
      for (let passed = 0; passed < millis; passed += 10) {
        const wasPinged = isPinged;
        isPinged = false;
        clock.advance(10);
        if (wasPinged) {
          end.say();
        }
      }
    },
  };
  let isPinged = false;
  const path = {
    /** @param {Uint8Array} packet */
    send(packet) {
      end.sent.push({ at: clock.now(), body: [...packet.subarray(7)] });
      if (end.isReachable) {
        end.newest = packet[0] * 256 + packet[1];
        isPinged ||= packet.length === 7;
      }
    },
    close: () => (end.isClosed = true),
  };
  /** @type {DatagramChannel} */
  const channel = new DatagramChannel(
    path,
    {
      onMessage: (message) => (end.heard.push([...message]), onMessage(message)),
      acknowledge: () => end.acknowledgements.splice(0),
      onFlowChange: () => end.flow.push([clock.now(), channel.isFlowing]),
      isInTickingRoom: () => isInTickingRoom,
    },
    clock,
  );
  channel.wake();
  return Object.assign(end, { channel });
}

test("a packet names the newest that has come, how many have, and how long ago", () => {
  const packets = new Packets();
  assert.deepEqual([...packets.write([], 500)], [0, 1, 0, 0, 0, 0, 0]);
  packets.read(packetOf({ number: 300 }), 510);
  packets.read(packetOf({ number: 299 }), 520);
  assert.deepEqual(
    [...packets.write([Uint8Array.of(4, 9)], 530)],
    [0, 2, 1, 44, 0, 2, 20, 2, 4, 9],
  );
  assert.equal(packets.write([], 900)[6], 255);
});

test("a packet has at most 1,100 bytes, and leaves what doesn't fit for the next", () => {
  const packets = new Packets();
  const messages = [new Uint8Array(MAX_MESSAGE_BYTES), Uint8Array.of(3)];
  assert.equal(packets.write(messages, 0).length, 1100);
  assert.equal(packets.write(messages, 0).length, 9);
  assert.throws(() => packets.read(packetOf({ number: 1 }, Array(1092).fill(2)), 0), /too long/);
});

test("loss and round trip are measured, also after the numbers wrap around", () => {
  const below = randomBelow(3);
  const [client, server] = [new Packets(), new Packets()];
  /** @type {(from: number, to: number, percent: number) => void} */
  const play = (from, to, percent) => {
    for (let now = from; now < to; now += 10) {
      const up = client.write([], now);
      if (below(100) >= percent) {
        server.read(up, now + 2);
      }
      const down = server.write([], now + 5);
      if (below(100) >= percent) {
        client.read(down, now + 9);
      }
    }
  };
  play(0, 660_000, 10);
  assert.ok(Math.abs(client.loss - 0.1) < 0.03, `${client.loss}`);
  assert.equal(Math.round(client.roundTrip), 6);
  play(660_000, 680_000, 0);
  assert.ok(client.loss < 0.005, `${client.loss}`);
});

test("packets that only overtake each other are no loss", () => {
  const packets = new Packets();
  [2, 1, 5, 3, 4].forEach((number) => packets.read(packetOf({ number }), 0));
  assert.equal(packets.loss, 0);
});

test("fragments make a message in any order, once, and only for the last four", () => {
  const fragments = new Fragments();
  /** @type {(name: number, index: number, count?: number) => number[] | undefined} */
  const add = (name, index, count = 2) => {
    const whole = fragments.add(Uint8Array.of(7, 0, name, index, count, name, index));
    return whole && [...whole];
  };
  assert.deepEqual(
    [add(1, 1), add(1, 1), add(1, 0), add(1, 0)],
    [undefined, undefined, [1, 0, 1, 1], undefined],
  );
  [2, 3, 4, 5, 6].forEach((name) => add(name, 0));
  assert.deepEqual(
    [add(3, 1), add(4, 1, 3), add(4, 2), add(2, 1)],
    [[3, 0, 3, 1], undefined, undefined, undefined],
  );
  for (const count of [16, 17]) {
    const results = Array.from({ length: count }, (_, index) => add(count, index, count));
    assert.equal(results.at(-1)?.length, count === 16 ? 32 : undefined);
  }
});

test("it pings until it is answered, once more then, and after that when it is quiet", () => {
  for (const isInTickingRoom of [true, false]) {
    const end = channelOf({ isInTickingRoom });
    end.run(5030);
    assert.deepEqual(end.flow, [[10, true]]);
    const times = end.sent.slice(0, 3).map(({ at }) => at);
    assert.deepEqual(times, [0, 10, isInTickingRoom ? 220 : 5020]);
  }
});

test("silence stops the flow within a second, and an answer starts it again", () => {
  const end = channelOf();
  end.run(20);
  end.isReachable = false;
  end.run(2000);
  end.isReachable = true;
  end.run(200);
  assert.deepEqual(end.flow, [
    [10, true],
    [920, false],
    [2130, true],
  ]);
  assert.equal(end.isClosed, false);
});

test("packets that answer nothing new don't keep it flowing, and after 5 s it closes", () => {
  const end = channelOf();
  end.run(20);
  end.isReachable = false;
  while (!end.isClosed) {
    end.say();
    end.run(50);
  }
  assert.deepEqual([end.flow.at(-1), end.clock.now(), end.clock.pending], [[920, false], 5220, 0]);
});

test("a message is answered within 100 ms, by an input's packet if there is one", () => {
  const end = channelOf();
  end.run(20);
  for (const input of [undefined, Uint8Array.of(4)]) {
    end.sent.length = 0;
    end.acknowledgements.push(Uint8Array.of(3, 1, 5));
    end.say([2]);
    end.run(30);
    if (input) {
      end.channel.send(input);
    }
    end.run(70);
    assert.deepEqual(
      end.sent.map(({ body }) => body),
      [[...(input ? [1, 4] : []), 3, 3, 1, 5]],
    );
  }
});

test("a hidden tab answers at once, and doesn't take a lost ping for silence", () => {
  const end = channelOf();
  end.clock.isHidden = true;
  const below = randomBelow(7);
  for (let second = 0; second < 300; second++) {
    end.isReachable = second < 2 || below(10) > 0;
    end.run(1000);
  }
  assert.deepEqual(end.flow, [[10, true]]);
  end.sent.length = 0;
  end.say([6]);
  assert.equal(end.sent.length, 1);
});

test("a script that is busy for seconds doesn't stop the flow", () => {
  const end = channelOf();
  end.run(20);
  end.isReachable = false;
  end.run(250);
  end.isReachable = true;
  end.clock.stall(6000);
  end.run(500);
  assert.deepEqual([end.flow, end.isClosed], [[[10, true]], false]);
});

test("a push is dropped if a newer packet's was taken, and so is a message of the wrong kind", () => {
  const end = channelOf();
  end.channel.receive(packetOf({ number: 65_535 + 3 }, [6, 1], [6, 2]));
  end.channel.receive(packetOf({ number: 1 }, [6, 3], [2, 4], [0, 5], [1, 6], [3, 7]));
  assert.deepEqual(end.heard, [
    [6, 1],
    [6, 2],
    [2, 4],
  ]);
});

test("a mutated packet is dropped, or gives a state or one of the decoder's own errors", () => {
  const below = randomBelow(17);
  const outcomes = { read: 0, refused: 0, dropped: 0 };
  for (let round = 0; round < 10_000; round++) {
    const decoder = new StateDecoder();
    decoder.read(WHOLE);
    const end = channelOf({
      onMessage(message) {
        try {
          outcomes.read += Number(decoder.read(message) !== undefined);
        } catch (failure) {
          assert.equal(Object.getPrototypeOf(failure), Error.prototype, `${round}: ${failure}`);
          outcomes.refused++;
        }
      },
    });
    const second = [...healed(1, 2, 1)];
    const halves = [
      [7, 0, 1, 0, 2, ...second.slice(0, 4)],
      [7, 0, 1, 1, 2, ...second.slice(4)],
    ];
    const bytes = [...packetOf({ number: 1, newest: 1 }, healed(1, 1, 0), ...halves)];
    for (let mutations = 1 + below(4); mutations > 0; mutations--) {
      const junk = Array.from({ length: below(3) }, () => below(256));
      bytes.splice(below(bytes.length), below(10) === 0 ? below(50) : junk.length, ...junk);
    }
    end.channel.receive(Uint8Array.from(bytes));
    end.run(100);
    outcomes.dropped += Number(end.heard.length === 0);
    const { loss, roundTrip } = end.channel;
    assert.ok(loss >= 0 && loss <= 1 && roundTrip >= 0, `round ${round}`);
  }
  assert.ok(Math.min(...Object.values(outcomes)) > 300, JSON.stringify(outcomes));
});
