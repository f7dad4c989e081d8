package dev.sluice.mcp;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC error, with the id of the request that it answers when that is known. */
final class RpcException extends Exception {
    private static final long serialVersionUID = 1L;

    enum Code {
        PARSE_ERROR(-32700),
        INVALID_REQUEST(-32600),
        METHOD_NOT_FOUND(-32601),
        INVALID_PARAMS(-32602),
        INTERNAL_ERROR(-32603),
        HEADER_MISMATCH(-32020),
        UNSUPPORTED_REVISION(-32022);

        private final int number;

        Code(int number) {
            this.number = number;
        }
    }

    private final transient @Nullable Object id;
    private final Code code;
    private final transient Map<String, ?> data;

    RpcException(@Nullable Object id, Code code, String message) {
        this(id, code, message, Map.of());
    }

    RpcException(@Nullable Object id, Code code, String message, Map<String, ?> data) {
        super(message, null, false, false);
        this.id = id;
        this.code = code;
        this.data = data;
    }

    Reply reply() {
        Map<String, Object> error = MessageWriter.object(
                "code", code.number, "message", getMessage(), "data", data.isEmpty() ? null : data);
        return new Reply(MessageWriter.error(id, error), code);
    }
}
