<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>plugins</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>lua</artifactId>
  <description>Services and rooms in Lua, and the API of skynet.</description>

  <properties>
    <luajava.version>4.1.0</luajava.version>
    <!-- Or a second build would shade the jar that the first one shaded. -->
    <maven.jar.forceCreation>true</maven.jar.forceCreation>
  <!-- The native library never lets go of its class loader. -->
    <plugin.reload>same-classes</plugin.reload>
  </properties>

  <dependencies>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>luajava</artifactId>
      <version>${luajava.version}</version>
    </dependency>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>lua54</artifactId>
      <version>${luajava.version}</version>
    </dependency>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>lua54-platform</artifactId>
      <version>${luajava.version}</version>
      <classifier>natives-desktop</classifier>
    </dependency>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>plugin-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- As the launcher does, or a JVM in the C locale can't name a file in Chinese. -->
          <environmentVariables>
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Named here so that its copy into plugins-dist comes after the shading. -->
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
