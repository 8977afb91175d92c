<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stowage</groupId>
    <artifactId>stowage-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>stowage-simulator</artifactId>
  <description>The scheduler's plugins, their runner, the queue and the loop</description>

  <dependencies>
    <dependency>
      <groupId>dev.stowage</groupId>
      <artifactId>stowage-dra</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stowage</groupId>
      <artifactId>stowage-testdata</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
