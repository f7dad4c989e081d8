package dev.sluice.jdbc.internal.tool;

import dev.sluice.access.Scope;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.database.Reading;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;

/** A read tool that is offered to every account with a connection. */
abstract class DatabaseTool implements Tool {
    static final Schema NAMES = Schema.arrayOf(Schema.string());
    static final Schema MAX_ROWS = Schema.integer().atLeast(1).described("More or fewer than the default");

    final Databases databases;
    private final ToolSpec spec;

    DatabaseTool(Databases databases, ToolSpec.Builder spec) {
        this.databases = databases;
        this.spec = spec.build();
    }

    @Override
    public final ToolSpec spec() {
        return spec;
    }

    @Override
    public final boolean isOfferedTo(Scope scope) {
        return !databases.grantedTo(scope).isEmpty();
    }

    /** Does the work on the connection that the call names. */
    final <T> T read(Call call, SqlFunction<Reading, T> work) {
        return databases.chosen(call).read(call, work);
    }
}
