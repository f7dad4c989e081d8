package dev.sluice.jdbc.internal.write;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Schema;
import dev.sluice.tool.ToolSpec;
import java.time.Duration;
import java.time.Instant;

/** The tools that propose an insert, an update and a delete. They write to the state store, and never to a source. */
final class ProposeChange extends WriteTool {
    private static final Schema WHERE = Schema.string().described("A SQL condition, such as id = 7");
    private static final String VALUES = "Column to value: values only, never SQL, spelled as results spell them";
    private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(10);
    private static final int SWEPT_AT_A_TIME = 20;

    private final WriteOperation operation;
    private volatile Instant nextSweep = Instant.MIN;

    ProposeChange(Databases databases, WriteOperation operation) {
        super(databases, spec(operation));
        this.operation = operation;
    }

    private static ToolSpec.Builder spec(WriteOperation operation) {
        ToolSpec.Builder spec = ToolSpec.builder(operation.id() + "_rows", Effect.WRITE)
                .title("Propose to " + operation.id() + " rows")
                .description("Propose to " + operation.id() + " rows of one table, and get a preview and a change_id."
                        + " Nothing is written until apply_change.")
                .destructive(false)
                .optional(Databases.ARGUMENT, Schema.string())
                .required("table", Schema.string());
        return switch (operation) {
            case INSERT -> spec.required("rows", Schema.arrayOf(Schema.map().described(VALUES)));
            case UPDATE -> spec.required("set", Schema.map().described(VALUES)).required("where", WHERE);
            case DELETE -> spec.required("where", WHERE);
        };
    }

    @Override
    public ToolResult call(Call call) {
        // Without the budget for a preview, a proposal would be a free count of rows.
        call.rowLimit();
        Proposal proposal = Proposal.of(databases.chosen(call), call, operation);
        ChangeRecord change = proposal.change();
        Reply reply = new Reply(call, change);
        Ledger ledger = new Ledger(call.state());
        sweepNowAndThen(ledger, change.proposedAt());
        call.checkRunning();
        ledger.add(change, proposal.content());
        audit(call, change);
        call.auditDetail("status", change.state().id());
        return reply.with(change.state(), proposal.content(), proposal.target());
    }

    /** Whoever adds changes removes old ones, a few at a time, so that no thread has to. */
    private void sweepNowAndThen(Ledger ledger, Instant now) {
        if (now.isAfter(nextSweep)) {
            nextSweep = now.plus(BETWEEN_SWEEPS);
            if (!ledger.sweep(now, SWEPT_AT_A_TIME)) {
                nextSweep = now.plusSeconds(1);
            }
        }
    }
}
