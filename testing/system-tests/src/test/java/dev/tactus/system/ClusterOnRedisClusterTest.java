package dev.tactus.system;

class ClusterOnRedisClusterTest extends ClusterChecks {
  ClusterOnRedisClusterTest() {
    super(RedisProcess.Mode.CLUSTER);
  }
}
