package dev.sluice.jdbc.internal.federation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolResult;
import java.util.List;
import java.util.Map;

/** Calls {@code run_federated_select} through the whole boundary. */
record Federation(Caller caller) implements AutoCloseable {
    static final String TOOL = "run_federated_select";

    record Source(String name, String connection, String sql) {}

    static Federation of(JdbcTools.Builder connections, Limits limits) {
        Sluice sluice = Sluice.builder()
                .provider(connections.build())
                .limits(limits)
                .audit(record -> {})
                .build();
        return new Federation(new Caller(sluice, Account.local()));
    }

    static List<Map<String, String>> list(Source... sources) {
        return List.of(sources).stream()
                .map(source -> Map.of("name", source.name(), "connection", source.connection(), "sql", source.sql()))
                .toList();
    }

    JsonNode call(String sql, Source... sources) {
        return caller.call(TOOL, "sources", list(sources), "sql", sql);
    }

    /** Returns the rows, spelled exactly as the result spells them. */
    String rows(String sql, Source... sources) {
        ToolResult result = caller.result(TOOL, "sources", list(sources), "sql", sql);
        assertThat(result.isError()).as(result.json()).isFalse();
        return result.json().replaceFirst("(?s).*?\"rows\":(\\[.*)}", "$1");
    }

    JsonNode refused(ErrorCode code, String sql, Source... sources) {
        return caller.refused(code, TOOL, "sources", list(sources), "sql", sql);
    }

    @Override
    public void close() {
        caller.close();
    }
}
