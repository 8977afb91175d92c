<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Not a module of the build: it sees only the installed jars. The parent gives it the project's checks. -->
  <parent>
    <groupId>dev.stowage</groupId>
    <artifactId>stowage-parent</artifactId>
    <version>0.1.0</version>
    <relativePath/>
  </parent>

  <artifactId>stowage-library-example</artifactId>
  <description>A program that links Stowage; the source of the examples in docs/library.md</description>

  <dependencies>
    <dependency>
      <groupId>dev.stowage</groupId>
      <artifactId>stowage-estimator</artifactId>
      <version>0.1.0</version>
    </dependency>
  </dependencies>
</project>
