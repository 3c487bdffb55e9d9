package dev.tactus.system;

class ClusterOnOneRedisTest extends ClusterChecks {
  ClusterOnOneRedisTest() {
    super(RedisProcess.Mode.STANDALONE);
  }
}
