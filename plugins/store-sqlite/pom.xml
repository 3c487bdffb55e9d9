<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tactus</groupId>
    <artifactId>plugins</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>store-sqlite</artifactId>
  <description>The store, in one SQLite file.</description>

  <properties>
    <!-- Or a second build would shade the jar that the first one shaded. -->
    <maven.jar.forceCreation>true</maven.jar.forceCreation>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
    </dependency>
    <dependency>
      <groupId>dev.tactus</groupId>
      <artifactId>store-contract</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>org.xerial:sqlite-jdbc</artifact>
                  <includes>
                    <include>org/sqlite/**/*.class</include>
                    <include>org/sqlite/native/*/x86_64/*</include>
                    <include>org/sqlite/native/*/aarch64/*</include>
                    <include>sqlite-jdbc.properties</include>
                    <include>META-INF/maven/org.xerial/sqlite-jdbc/*</include>
                  </includes>
                  <excludes>
                    <exclude>org/sqlite/native/FreeBSD/**</exclude>
                  </excludes>
                </filter>
              </filters>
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
