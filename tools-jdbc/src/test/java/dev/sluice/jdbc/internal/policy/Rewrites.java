package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Policy;
import dev.sluice.access.Scope;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.engine.Location;
import dev.sluice.jdbc.internal.connection.Source;
import dev.sluice.jdbc.internal.engine.Engines;
import dev.sluice.jdbc.internal.query.Database;
import dev.sluice.jdbc.internal.query.Databases;
import dev.sluice.jdbc.internal.semantics.Glossary;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolProvider;
import dev.sluice.tool.ToolSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A tool that runs a query, and answers with the statements that were sent for it. */
final class Rewrites implements ToolProvider, Tool {
    private final Databases databases;

    Rewrites(TestDatabase database) {
        Location location = Location.of(database.url(), Path.of(""));
        Engine engine = Engines.of(location);
        Source source = Source.of("shop", engine, engine.endpoint(location), engine.endpoint(location), 1);
        databases = new Databases(List.of(new Database(
                source,
                null,
                new PolicySettings(Policy.open(), Optional.empty(), Optional.empty(), false),
                new Glossary(List.of()))));
    }

    @Override
    public ToolSpec spec() {
        return Databases.reader("rewrite")
                .title("Rewrite")
                .description("Shows what is sent.")
                .required("sql", Schema.string())
                .output(Schema.object().required("sql", Schema.string()))
                .build();
    }

    @Override
    public boolean isOfferedTo(Scope scope) {
        return true;
    }

    @Override
    public ToolResult call(Call call) {
        String sql = call.arguments().string("sql");
        return databases.chosen(call).read(call, accountDatabase -> {
            AccountView view = accountDatabase.view();
            Query parsed = view.guard().parse(sql);
            ReadyQuery ready =
                    view.resolve(parsed, view.guard().check(parsed, false)).rewrite(Long.MAX_VALUE);
            accountDatabase.rows(sql);
            return ToolResult.of(Map.of(
                    "sql",
                    ready.copies().stream().map(copy -> copy + ";\n").collect(Collectors.joining()) + ready.sql()));
        });
    }

    @Override
    public List<Tool> tools() {
        return List.of(this);
    }

    @Override
    public List<String> connections() {
        return List.of("shop");
    }

    @Override
    public void close() {
        databases.close();
    }
}
