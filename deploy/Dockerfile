# From the project's root: mvn -DskipTests package && docker build -f deploy/Dockerfile -t stowage:0.1.0 cli/target
FROM eclipse-temurin:17-jre
COPY lib /opt/stowage/lib
USER 65532
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=75", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData", "-jar", "/opt/stowage/lib/stowage.jar"]
