package dev.sluice.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.text.Json;
import dev.sluice.mcp.StdioServer;
import dev.sluice.tool.ToolSpec;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class McpClientTest extends AgentFixture {
    @Test
    void aClientListsTheAgents() throws Exception {
        Pipe requests = Pipe.open();
        Pipe replies = Pipe.open();
        StdioServer server = new StdioServer(sluice(), ADA);
        FutureTask<?> serving = new FutureTask<>(() -> {
            server.serve(Channels.newInputStream(requests.source()), Channels.newOutputStream(replies.sink()));
            return null;
        });
        new Thread(serving).start();
        try (StdioMcpClientTransport transport = StdioMcpClientTransport.builder(
                        Channels.newInputStream(replies.source()), Channels.newOutputStream(requests.sink()))
                .start()) {
            McpSyncClient client = McpClient.sync(transport).build();

            assertThat(client.listTools().list().tools()).hasSize(4);
            assertThat(client.tool("list_agents").call().structuredContent())
                    .isEqualTo(Json.object(listAgents().toString()));
        }
        requests.sink().close();
        serving.get();
    }

    @Test
    void everyResultFitsItsOutputSchema() {
        tools.agentKey("STALE", "old-key");
        fleet.charting("Bar Chart", rows(3, "x"));
        String sessionId = begin();

        assertFits("list_agents", listAgents());
        assertFits("ask_database", ask("session_id", sessionId));
        assertFits("list_conversations", listConversations());
        assertFits("get_conversation", conversation(sessionId));
        fleet.showing(false, false);
        assertFits("ask_database", ask("include_chart", false));
        assertFits("get_conversation", conversation(sessionId));
        assertFits("get_conversation", conversation("missing"));
    }

    private void assertFits(String tool, JsonNode result) {
        ToolSpec spec = sluice().tools(ADA).stream()
                .filter(each -> each.name().equals(tool))
                .findAny()
                .orElseThrow();

        assertThat(McpJsonDefaults.getSchemaValidator()
                        .validate(spec.output().toMap(), Json.object(result.toString()))
                        .errorMessage())
                .isNull();
    }
}
