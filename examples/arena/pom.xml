<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>plugins</artifactId>
    <version>0.1.0</version>
    <relativePath>../../plugins/pom.xml</relativePath>
  </parent>
  <artifactId>example-arena</artifactId>
  <description>Grab gems and ram your rivals: a real-time game for the browser.</description>

  <properties>
    <plugin.mend>true</plugin.mend>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>plugin-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
