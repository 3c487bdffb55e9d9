<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>tactus</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>bench</artifactId>
  <description>The benchmarks, outside the default build. bench/run builds and runs them.</description>

  <dependencies>
    <!-- For a node in this process, and so that the peer runs on the node's Netty and Jackson. -->
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>server-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <configuration>
              <archive>
                <manifest>
                  <mainClass>dev.tactus.bench.Bench</mainClass>
                  <addClasspath>true</addClasspath>
                  <classpathPrefix>lib/</classpathPrefix>
                </manifest>
              </archive>
            </configuration>
          </execution>
          <execution>
            <id>the-plugin-under-load</id>
            <!-- Before the tests, since the chaos test loads it. -->
            <phase>process-classes</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>plugin</classifier>
              <outputDirectory>${project.build.directory}/plugins</outputDirectory>
              <includes>
                <include>dev/tactus/bench/plugin/**</include>
                <include>META-INF/extensions.idx</include>
              </includes>
              <archive>
                <manifestEntries>
                  <Plugin-Id>bench</Plugin-Id>
                  <Plugin-Version>${project.version}</Plugin-Version>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <phase>package</phase>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
