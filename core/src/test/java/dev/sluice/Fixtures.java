package dev.sluice;

import dev.sluice.access.Account;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;
import java.util.Map;
import java.util.function.Function;

final class Fixtures {
    static final Account ADA = Account.of("ada", "staff");
    static final Account BOB = Account.of("bob", "staff");

    private Fixtures() {}

    static Tool tool(String name, Effect effect, Function<Call, ToolResult> handler) {
        return Tool.of(
                ToolSpec.builder(name, effect)
                        .description("A tool of the tests")
                        .optional("max_rows", Schema.integer().atLeast(1))
                        .build(),
                handler);
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> errorOf(ToolResult result) {
        return (Map<String, Object>) result.data().get("error");
    }
}
