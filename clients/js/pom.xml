<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>plugins</artifactId>
    <version>0.1.0</version>
    <relativePath>../../plugins</relativePath>
  </parent>
  <artifactId>client-js</artifactId>
  <description>The JavaScript client, served at /client-js/tactus.js.</description>

  <build>
    <resources>
      <resource>
        <directory>src</directory>
        <targetPath>web</targetPath>
      </resource>
    </resources>
  </build>
</project>
