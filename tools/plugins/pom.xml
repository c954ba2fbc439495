<?xml version="1.0" encoding="UTF-8"?>
<!-- Fetches protoc, whose Python build has no Java generator, and the gRPC plugin. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>soma</groupId>
  <artifactId>soma-plugins</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <artifactItems>
            <artifactItem>
              <groupId>com.google.protobuf</groupId>
              <artifactId>protoc</artifactId>
              <version>4.36.2</version>
              <type>exe</type>
              <classifier>${platform}</classifier>
              <destFileName>protoc</destFileName>
            </artifactItem>
            <artifactItem>
              <groupId>io.grpc</groupId>
              <artifactId>protoc-gen-grpc-java</artifactId>
              <version>1.85.1</version>
              <type>exe</type>
              <classifier>${platform}</classifier>
              <destFileName>protoc-gen-grpc-java</destFileName>
            </artifactItem>
          </artifactItems>
          <overWriteReleases>true</overWriteReleases>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
