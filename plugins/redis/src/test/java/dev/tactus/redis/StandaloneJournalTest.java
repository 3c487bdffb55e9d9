package dev.tactus.redis;

class StandaloneJournalTest extends JournalContract {
  @Override
  Settings.Mode mode() {
    return Settings.Mode.STANDALONE;
  }
}
