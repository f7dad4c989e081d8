package dev.sluice.mcp;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Clients of a server on loopback that all present one bearer credential: the SDK's two, and plain HTTP. */
public record HttpClients(int port, String bearer) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Returns the SDK's client of the revisions that have a handshake, before that handshake. */
    public McpClient.SyncSpec legacy() {
        return McpClient.sync(HttpClientStreamableHttpTransport.builder(uri("").toString())
                .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + bearer))
                .build());
    }

    public McpSyncClient initialized() {
        McpSyncClient client = legacy().build();
        client.initialize();
        return client;
    }

    public io.modelcontextprotocol.modern.client.McpSyncClient modern() {
        return io.modelcontextprotocol.modern.client.McpClient.sync(HttpClientMcpTransport.builder(uri("/mcp"))
                        .requestCustomizer(McpHttpRequestCustomizer.fromSync(
                                (request, headers, context) -> headers.set("Authorization", "Bearer " + bearer)))
                        .build())
                .build();
    }

    /** Posts a body to {@code /mcp}. Headers come as names and values in turn, and replace the usual ones. */
    public HttpResponse<String> post(String body, String... headers) {
        return postAsync(body, headers).join();
    }

    public CompletableFuture<HttpResponse<String>> postAsync(String body, String... headers) {
        HttpRequest.Builder request = request("/mcp")
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(BodyPublishers.ofString(body));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString());
    }

    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return HTTP.send(request(path).build(), BodyHandlers.ofString());
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path)).timeout(Duration.ofSeconds(30));
        return bearer.isEmpty() ? request : request.header("Authorization", "Bearer " + bearer);
    }

    private URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }
}
