package dev.sluice.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each run is a server of its own, so a change lives only in the state file between them. */
class ChangesCommandTest {
    private final TestDatabase notes = TestEngines.SQLITE.createDatabase(
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT, tag TEXT); INSERT INTO notes VALUES (1, 'old', NULL)");

    @TempDir
    Path folder;

    @BeforeEach
    void configure() throws IOException {
        Files.writeString(folder.resolve("sluice.yaml"), """
                connections: {shop: {url: "%s"}}
                roles: {editor: {mode: read-write, connections: {shop: {write: {notes: [insert, update, delete]}}}}}
                accounts: {acme: {role: editor}}
                """.formatted(notes.url()));
    }

    private Run run(String... arguments) {
        Stream<String> configuration =
                Stream.of("--config", folder.resolve("sluice.yaml").toString());
        return Run.of(folder, Stream.concat(Stream.of(arguments), configuration).toArray(String[]::new));
    }

    private String propose(String tool, String... arguments) {
        Run run = run(Stream.concat(Stream.of("call", tool, "table=notes", "--json"), Stream.of(arguments))
                .toArray(String[]::new));
        return (String) Json.object(run.out()).get("change_id");
    }

    private Run apply(String id) {
        return run("call", "apply_change", "change_id=" + id);
    }

    @Test
    void aChangeIsListedShownApprovedAndThenApplied() throws IOException {
        assertThat(run("changes", "list").out()).isEqualToIgnoringNewLines("No changes.");
        String id = propose("update_rows", "set={\"body\": \"new\"}", "where=id = 1");

        assertThat(run("changes", "list").out()).containsPattern(id + " +awaiting_approval +acme +shop +update +notes");
        assertThat(run("changes", "show", id).out().lines())
                .contains("Where     id = 1", "Alters    body")
                .endsWith("before  1   old   NULL", "after   1   new   NULL");
        assertThat(apply(id).err()).startsWith("approval_required");
        assertThat(run("changes", "approve", id, "--by", "Olga").status()).isZero();
        assertThat(notes.value("SELECT body FROM notes")).isEqualTo("old");

        assertThat(apply(id).status()).isZero();

        Path trail = folder.resolve("sluice/audit.jsonl");
        assertThat(notes.value("SELECT body FROM notes")).isEqualTo("new");
        assertThat(run("changes", "list").out()).doesNotContain(id);
        assertThat(run("changes", "list", "--all").out()).containsPattern(id + " +applied");
        assertThat(Files.readString(trail))
                .contains("\"approved_by\":\"Olga (" + System.getProperty("user.name") + ")\"");
        assertThat(Run.of(folder, "audit", "verify", trail.toString()).status()).isZero();
    }

    @Test
    void aRejectedOrUnknownChangeCannotBeApproved() {
        String id = propose("delete_rows", "where=id = 1");

        assertThat(run("changes", "reject", id).out()).startsWith("Rejected: delete 1 row of notes on shop");
        Run late = run("changes", "approve", id);
        Run unknown = run("changes", "approve", "chg_none");

        assertThat(late.status()).isEqualTo(1);
        assertThat(late.err()).startsWith("conflict: ");
        assertThat(unknown.status()).isEqualTo(1);
        assertThat(unknown.err()).startsWith("not_found: ");
        assertThat(apply(id).err()).startsWith("conflict");
        assertThat(notes.value("SELECT count(*) FROM notes")).isEqualTo("1");
    }

    @Test
    void anAssistantsTextCannotMisleadTheOperator() {
        String updating = propose(
                "update_rows",
                "set={\"body\": \"a\\u001b[2K\\r\\u202eb\", \"tag\": \"NULL\"}",
                "where=id = 1 /* \nStatus    harmless */");
        String inserting = propose("insert_rows", "rows=[{\"body\": \"(database)\", \"tag\": \"a\\u00a0\"}]");

        assertThat(run("changes", "show", updating).out())
                .contains("a\\u001b[2K\\r\\u202eb", "\"NULL\"", "/* \\nStatus", "Alters    body, tag")
                .doesNotContain("\u001b", "\u202e");
        assertThat(run("changes", "show", inserting).out()).contains("after  (database)  \"(database)\"  \"a\u00a0\"");
    }
}
