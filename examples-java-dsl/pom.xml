<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.saddlebag</groupId>
    <artifactId>saddlebag</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>examples-java-dsl</artifactId>
  <name>Saddlebag examples in Java</name>
  <description>Runnable applications whose routes are in Camel's Java DSL.</description>

  <properties>
    <!-- What the run profile starts. Each can be changed with -D. -->
    <example.main>io.saddlebag.examples.dsl.Main</example.main>
    <example>walk-through</example>
    <expireMessagesPeriod>1000</expireMessagesPeriod>
    <dropAll>false</dropAll>
    <consolePort>8161</consolePort>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.saddlebag</groupId>
      <artifactId>camel-component-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>io.saddlebag</groupId>
      <artifactId>broker-console</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-timer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <version>7.0.2</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.5.252</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>io.saddlebag</groupId>
      <artifactId>broker-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.saddlebag</groupId>
      <artifactId>test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.artemis</groupId>
      <artifactId>artemis-server</artifactId>
      <version>${artemis.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.artemis</groupId>
      <artifactId>artemis-jakarta-client</artifactId>
      <version>${artemis.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- From the project's root: mvn -q -pl examples-java-dsl -am -Prun process-classes -->
    <profile>
      <id>run</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <!-- Without it, nothing is printed after Ctrl-C. -->
                  <inheritIo>true</inheritIo>
                  <arguments>
                    <argument>-Dexample=${example}</argument>
                    <argument>-DexpireMessagesPeriod=${expireMessagesPeriod}</argument>
                    <argument>-DdropAll=${dropAll}</argument>
                    <argument>-DconsolePort=${consolePort}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>${example.main}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
