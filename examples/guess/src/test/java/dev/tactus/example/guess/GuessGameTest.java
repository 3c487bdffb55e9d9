package dev.tactus.example.guess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tactus.example.guess.GuessGame.Guess;
import dev.tactus.example.guess.GuessGame.Hint;
import dev.tactus.testkit.Reply;
import dev.tactus.testkit.TestClient;
import dev.tactus.testkit.TestNode;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GuessGameTest {
  private final TestNode node =
      TestNode.builder().plugin("example-guess", GuessPlugin.class).start();
  private final TestClient client = node.connect();

  @AfterEach
  void stop() {
    node.close();
  }

  private Hint guess(int number) {
    return client.request(GuessGame.TYPE, GuessGame.GUESS, new Guess(number), Hint.class);
  }

  private Hint solve() {
    int low = 1;
    int high = 100;
    while (true) {
      int middle = (low + high) / 2;
      Hint hint = guess(middle);
      switch (hint.hint()) {
        case "higher" -> low = middle + 1;
        case "lower" -> high = middle - 1;
        default -> {
          return hint;
        }
      }
    }
  }

  @Test
  void halvingFindsTheSecretAndStartsANewRound() {
    assertThat(solve().guesses()).isBetween(1, 7);
    assertThat(solve().round()).isEqualTo(2);
  }

  @Test
  void aRoundEndsWhenItsTimeIsUp() {
    node.advance(Duration.ofMinutes(5));
    assertThat(guess(1).round()).isEqualTo(2);
  }

  @Test
  void aWinGivesTheNextRoundItsWholeTime() {
    node.advance(Duration.ofMinutes(4));
    solve();
    node.advance(Duration.ofMinutes(4));
    assertThat(guess(1).round()).isEqualTo(2);
  }

  @Test
  void aGuessOutOfRangeIsRefused() {
    Reply reply = client.request(GuessGame.TYPE, GuessGame.GUESS, new Guess(101));
    assertThat(reply.code()).isEqualTo(422);
    assertThat(reply.reason()).isEqualTo("out_of_range");
  }
}
