package dev.sluice.examples;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.audit.AuditSink;
import dev.sluice.rest.AgentTools;
import java.nio.file.Files;
import java.util.Map;

/** Asks a Database Agent service one question. Arguments: the API's URL, an agent's id, and its key. */
public final class AskAnAgent {
    public static void main(String[] args) throws Exception {
        if (args.length != 3) {
            System.out.println("Give the API's URL, an agent's id and its key.");
            return;
        }
        try (Sluice sluice = Sluice.builder()
                .provider(AgentTools.builder()
                        .url(args[0])
                        .agentKey(args[1], args[2])
                        .build())
                .audit(AuditSink.file(Files.createTempFile("audit", ".jsonl")))
                .build()) {
            var question = Map.of("agent_id", args[1], "question", "How many orders came in last week?");
            System.out.println(
                    sluice.call(Account.local(), "ask_database", question).json());
        }
    }

    private AskAnAgent() {}
}
