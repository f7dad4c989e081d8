package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Scope;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.tool.Call;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;
import java.util.List;

/** A tool that answers with a change, and is offered to an account with a write grant. The pipeline checks the mode. */
abstract class WriteTool implements Tool {
    final Databases databases;
    private final ToolSpec spec;

    WriteTool(Databases databases, ToolSpec.Builder spec) {
        this.databases = databases;
        this.spec = spec.output(Reply.SCHEMA).build();
    }

    static boolean hasWriteGrant(Databases databases, Scope scope) {
        return databases.grantedTo(scope).stream()
                .flatMap(database -> scope.grant(database.name()).stream())
                .anyMatch(grant -> !grant.writes().isEmpty());
    }

    static void audit(Call call, ChangeRecord change) {
        call.auditSource(change.connection(), List.of(change.table()));
        call.auditDetail("change_id", change.id());
        call.auditDetail("operation", change.operation().id());
        call.auditDetail("affected_rows", change.affectedRows());
    }

    @Override
    public final ToolSpec spec() {
        return spec;
    }

    @Override
    public final boolean isOfferedTo(Scope scope) {
        return hasWriteGrant(databases, scope);
    }
}
