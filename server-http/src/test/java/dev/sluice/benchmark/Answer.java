package dev.sluice.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Texts;
import java.io.IOException;

/** A reply, and the time until its last byte. Parsing it is no part of that time. */
record Answer(JsonNode message, double millis) {
    static final String OK = "ok";

    static Answer of(String json, double millis) throws IOException {
        return new Answer(Json.mapper().readTree(json), millis);
    }

    JsonNode result() {
        return message.path("result").path("structuredContent");
    }

    JsonNode rows() {
        return result().path("rows");
    }

    /** Returns {@code ok}, a tool's error code, or the message of a JSON-RPC error. */
    String outcome() {
        return message.has("result")
                ? result().path("error").path("code").asText(OK)
                : message.path("error").path("message").asText("no reply");
    }

    /** Returns this if it is a success, so that no failure is ever timed as one. */
    Answer ok() {
        return require(outcome().equals(OK), "a success");
    }

    Answer withRows(int count) {
        return require(ok().rows().size() == count, count + " rows");
    }

    Answer failingWith(String code) {
        return require(outcome().equals(code), code);
    }

    private Answer require(boolean condition, String expected) {
        if (!condition) {
            throw new IllegalStateException("Expected " + expected + ", not " + Texts.clip(message.toString(), 500));
        }
        return this;
    }
}
