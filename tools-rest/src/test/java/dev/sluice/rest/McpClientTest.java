package dev.sluice.rest;

import static dev.sluice.rest.testing.Reply.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.CallControl;
import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Role;
import dev.sluice.internal.text.Json;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.rest.testing.Reply;
import dev.sluice.rest.testing.Request;
import dev.sluice.rest.testing.StandIn;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.state.StateStore;
import dev.sluice.tool.Finding;
import dev.sluice.tool.ToolSpec;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.mcp.StdioServer;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.FutureTask;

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
            assertThat(client.tool("list_agents").call().structuredContent()).isEqualTo(Json.object(listAgents().toString()));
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
        ToolSpec spec = sluice().tools(ADA).stream().filter(each -> each.name().equals(tool)).findAny().orElseThrow();

        assertThat(McpJsonDefaults.getSchemaValidator().validate(spec.output().toMap(), Json.object(result.toString())).errorMessage())
                .isNull();
    }
}
