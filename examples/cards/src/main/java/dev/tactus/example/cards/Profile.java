package dev.tactus.example.cards;

import dev.tactus.api.Player;
import dev.tactus.api.store.Store;
import java.util.concurrent.CompletionStage;

/** What the store keeps of a player. A newcomer's is all zeros. */
record Profile(int rating, int coins) {
  static final String KEY = "profile";

  static CompletionStage<Profile> read(Store store, Player player) {
    return store
        .ofPlayer(player)
        .get(KEY, Profile.class)
        .thenApply(found -> found.orElse(new Profile(0, 0)));
  }

  Profile afterWin() {
    return new Profile(rating + 25, coins + 10);
  }

  Profile afterLoss() {
    return new Profile(rating - 25, coins);
  }
}
