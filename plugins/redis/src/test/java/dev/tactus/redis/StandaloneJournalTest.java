package dev.tactus.redis;

class StandaloneJournalTest extends RedisJournalChecks {
  @Override
  Settings.Mode mode() {
    return Settings.Mode.STANDALONE;
  }
}
