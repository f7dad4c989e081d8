package dev.sluice.mcp;

import static dev.sluice.mcp.RpcException.Code.INVALID_REQUEST;
import static dev.sluice.mcp.RpcException.Code.PARSE_ERROR;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.sluice.internal.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message into maps, lists, strings, booleans and exact numbers. It streams, because loading an object mapper
 * would take longer than all the rest of the way to the tool list.
 */
final class MessageReader {
    static final int MAX_BYTES = 4 * 1024 * 1024;
    static final String TOO_LARGE = "A message may be at most 4 MiB.";

    private static final int MAX_DEPTH = 256;

    /** Without this, 4 MiB of empty objects would fill twenty times as much heap. */
    private static final int MAX_TOKENS = 500_000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION) // A proxy may have judged by the other value.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxTokenCount(MAX_TOKENS)
                    .build())
            .build();

    private MessageReader() {}

    static @Nullable Object read(byte[] message) throws RpcException {
        if (message.length > MAX_BYTES) {
            throw new RpcException(salvageId(message), INVALID_REQUEST, TOO_LARGE);
        }
        try (JsonParser parser = FACTORY.createParser(message)) {
            Object value = value(parser, parser.nextToken());
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "More follows the message");
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw new RpcException(
                    salvageId(message),
                    INVALID_REQUEST,
                    "The message is nested too deeply, or has too many values, or a name or a number that is too long.");
        } catch (IOException | NumberFormatException e) {
            throw new RpcException(
                    salvageId(message),
                    PARSE_ERROR,
                    "The message must be one JSON value in UTF-8, with no repeated key.");
        }
    }

    private static @Nullable Object value(JsonParser parser, @Nullable JsonToken token) throws IOException {
        if (token == null) {
            throw new JsonParseException(parser, "The message is empty");
        }
        return switch (token) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValueExact();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }

    private static Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            object.put(name, value(parser, parser.nextToken()));
        }
        return object;
    }

    private static List<@Nullable Object> array(JsonParser parser) throws IOException {
        List<@Nullable Object> array = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            array.add(value(parser, token));
        }
        return array;
    }

    /** Looks for the id of a message that cannot be read whole, so that its sender need not wait for a timeout. */
    private static @Nullable Object salvageId(byte[] message) {
        try (JsonParser parser = Json.factory().createParser(message)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken token = parser.nextToken();
                if (name.equals("id") && (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT)) {
                    return value(parser, token);
                }
                parser.skipChildren();
            }
            return null;
        } catch (IOException unreadable) {
            return null;
        }
    }
}
