package dev.sluice.mcp;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.text.Json;

/** JSON-RPC by hand, for what a well-behaved client would not send. Single quotes stand for double ones. */
public final class Messages {
    static final String MODERN_META = "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
            + "'io.modelcontextprotocol/clientCapabilities':{}}";

    private Messages() {}

    public static String request(Object id, String method, String params) {
        return quoted("{'jsonrpc':'2.0','id':" + id + ",'method':'" + method + "','params':{" + params + "}}");
    }

    public static JsonNode parse(String json) {
        try {
            return Json.mapper().readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not JSON: " + json, e);
        }
    }

    static String call(Object id, String tool) {
        return request(id, "tools/call", "'name':'" + tool + "'");
    }

    static String cancellation(Object id) {
        return quoted("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':" + id + "}}");
    }

    static String quoted(String json) {
        return json.replace('\'', '"');
    }
}
