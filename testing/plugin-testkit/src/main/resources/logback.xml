<?xml version="1.0" encoding="UTF-8"?>
<!-- Without this, logback prints every message of every test. A logback-test.xml replaces it. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>${tactus.log:-INFO}</level>
    </filter>
    <encoder>
      <pattern>%-5level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <root level="DEBUG">
    <appender-ref ref="console" />
  </root>
</configuration>
