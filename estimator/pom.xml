<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stowage</groupId>
    <artifactId>stowage-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>stowage-estimator</artifactId>
  <description>Node groups, estimates, plans, drains and timelines</description>

  <dependencies>
    <dependency>
      <groupId>dev.stowage</groupId>
      <artifactId>stowage-simulator</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
      <version>9.2.1</version>
    </dependency>
    <dependency>
      <groupId>dev.stowage</groupId>
      <artifactId>stowage-testdata</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
