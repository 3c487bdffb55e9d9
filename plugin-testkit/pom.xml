<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>tactus</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>plugin-testkit</artifactId>
  <description>The real runtime on a virtual clock, for the tests of plugins.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>server-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>zjsonpatch</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>auth</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>codec-json</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>store-sqlite</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>recorder</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
