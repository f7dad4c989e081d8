package dev.sluice.jdbc.internal.write;

import dev.sluice.jdbc.internal.database.Database;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Schema;
import dev.sluice.tool.ToolSpec;

/** The one tool that writes to a source. */
final class ApplyChange extends WriteTool {
    static final String NAME = "apply_change";

    ApplyChange(Databases databases) {
        super(
                databases,
                ToolSpec.builder(NAME, Effect.WRITE)
                        .title("Apply a change")
                        .description("Write a change that you proposed, to exactly the previewed rows. One that is"
                                + " awaiting_approval needs an operator's approval first. Repeating the call never"
                                + " writes twice.")
                        .idempotent(true)
                        .required("change_id", Schema.string()));
    }

    @Override
    public ToolResult call(Call call) {
        String id = call.arguments().string("change_id");
        Ledger ledger = new Ledger(call.state());
        ChangeRecord change = ledger.find(id)
                .filter(found -> found.account().equals(call.scope().account().name()))
                .orElseThrow(() -> Ledger.notFound(id));
        Database database =
                Origins.find(databases.grantedTo(call.scope()), change.origin()).orElseThrow(() -> Ledger.notFound(id));
        audit(call, change);
        return new Application(call, database, ledger, change).run();
    }
}
