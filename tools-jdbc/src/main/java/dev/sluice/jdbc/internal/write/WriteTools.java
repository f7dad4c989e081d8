package dev.sluice.jdbc.internal.write;

import dev.sluice.access.AccessMode;
import dev.sluice.access.Grant;
import dev.sluice.access.Role;
import dev.sluice.access.Scope;
import dev.sluice.access.WriteOperation;
import dev.sluice.audit.AuditSink;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.change.Changes;
import dev.sluice.jdbc.internal.database.Database;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.ledger.Approvals;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.state.StateStore;
import dev.sluice.tool.Tool;
import java.util.List;

/** The tools that change rows, what an assistant is told of them, and the operator's side. */
public final class WriteTools {
    private WriteTools() {}

    public static List<Tool> over(Databases databases) {
        return List.of(
                new ProposeChange(databases, WriteOperation.INSERT),
                new ProposeChange(databases, WriteOperation.UPDATE),
                new ProposeChange(databases, WriteOperation.DELETE),
                new ApplyChange(databases));
    }

    public static Changes changes(Databases databases, StateStore state, AuditSink audit) {
        return new Approvals(
                new Ledger(state),
                audit,
                origin -> Origins.find(databases.all(), origin).isPresent());
    }

    /** Returns a sentence that starts with a space, or nothing for an account that cannot write. */
    public static String instructions(Databases databases, Scope scope) {
        return scope.mode() == AccessMode.READ_WRITE
                        && scope.allowsTool(ApplyChange.NAME)
                        && WriteTool.hasWriteGrant(databases, scope)
                ? " Change rows only when the user asks: propose the change, show its preview, then apply_change."
                : "";
    }

    /**
     * Rejects a write grant on an engine without writes. On an engine that is not known yet, its calls fail instead.
     *
     * @throws IllegalArgumentException naming the role and the connection
     */
    public static void validate(Database database, Role role) {
        Grant grant = role.grants().get(database.name());
        database.source()
                .knownEngine()
                .filter(engine -> grant != null
                        && !grant.writes().isEmpty()
                        && engine.writes().isEmpty())
                .ifPresent(engine -> {
                    throw new IllegalArgumentException("Role " + Texts.quote(role.name()) + " has a write grant on "
                            + Texts.quote(database.name()) + ", but Sluice does not write to " + engine.name()
                            + "; remove write");
                });
    }
}
