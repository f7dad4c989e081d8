# Not built here: no container engine has run this file. From the project's root:
#
#   mvn -pl server-http -am -DskipTests package
#   docker build -t sluice-http server-http
#   docker run -p 127.0.0.1:8080:8080 -v "$PWD/config:/etc/sluice:ro" -v sluice:/var/lib/sluice sluice-http
#
# config/sluice.yaml needs http.allowed_hosts, since the server listens beyond the container's loopback.
FROM eclipse-temurin:17-jre

RUN useradd --system --uid 10001 sluice && install -d -o sluice /var/lib/sluice
COPY target/lib /opt/sluice/lib
COPY target/sluice-http.jar /opt/sluice/

USER 10001
ENV SLUICE_CONFIG=/etc/sluice/sluice.yaml XDG_STATE_HOME=/var/lib
VOLUME /var/lib/sluice
EXPOSE 8080
ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/sluice/sluice-http.jar"]
CMD ["--host", "0.0.0.0"]
