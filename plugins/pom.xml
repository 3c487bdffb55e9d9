<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>tactus</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>plugins</artifactId>
  <description>The shipped plugins. Each becomes a jar in plugins-dist.</description>
  <packaging>pom</packaging>

  <modules>
    <module>auth</module>
    <module>codec-json</module>
    <module>codec-protobuf</module>
    <module>store-sqlite</module>
    <module>recorder</module>
    <module>example-arena</module>
    <module>example-guess</module>
    <module>matchmaker</module>
    <module>mgr</module>
    <module>example-cards</module>
    <module>lua</module>
    <module>redis</module>
  </modules>

  <properties>
    <plugin.dependencies />
    <plugin.reload>full</plugin.reload>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>plugin-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Plugin-Id>${project.artifactId}</Plugin-Id>
              <Plugin-Version>${project.version}</Plugin-Version>
              <Plugin-Description>${project.description}</Plugin-Description>
              <Plugin-Requires>&gt;=${project.version}</Plugin-Requires>
              <Plugin-Dependencies>${plugin.dependencies}</Plugin-Dependencies>
              <Plugin-Reload>${plugin.reload}</Plugin-Reload>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>into-plugins-dist</id>
            <phase>package</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <outputDirectory>${tactus.home}/plugins-dist</outputDirectory>
              <resources>
                <resource>
                  <directory>${project.build.directory}</directory>
                  <includes>
                    <include>${project.artifactId}.jar</include>
                  </includes>
                </resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
