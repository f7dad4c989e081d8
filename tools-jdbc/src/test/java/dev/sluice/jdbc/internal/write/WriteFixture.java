package dev.sluice.jdbc.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Grant;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.WriteOperation;
import dev.sluice.audit.AuditRecord;
import dev.sluice.audit.AuditSink;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.limit.Limits;
import dev.sluice.state.StateStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A shop whose rows are restored before each test. Every value that tenant 1 may not see holds CANARY. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WriteFixture {
    static final Policy TENANT = Policy.open()
            .hideColumns("customers.ssn")
            .mask("customers.email", Mask.REDACT)
            .rows("customers", "tenant_id = :tenant")
            .rows("orders", "customer_id IN (SELECT id FROM customers WHERE tenant_id = :tenant)")
            .rows("notes", "tenant_id = :tenant");

    private final List<Editor> servers = new ArrayList<>();
    final List<AuditRecord> trail = new CopyOnWriteArrayList<>();
    TestDatabase shop;
    StateStore state;
    private String original;

    abstract TestEngine engine();

    /** Returns the definition of an integer primary key that the engine fills in. */
    abstract String generatedKey();

    @BeforeAll
    void createShop() {
        shop = engine().createDatabase("""
                CREATE TABLE customers (
                    id INTEGER PRIMARY KEY, tenant_id INTEGER NOT NULL, name VARCHAR(40) NOT NULL,
                    email VARCHAR(40) UNIQUE, ssn VARCHAR(40), credit INTEGER DEFAULT 7,
                    CONSTRAINT canary_check CHECK (credit >= 0));
                CREATE TABLE orders (
                    id INTEGER PRIMARY KEY, customer_id INTEGER, amount DECIMAL(8, 2),
                    CONSTRAINT canary_key FOREIGN KEY (customer_id) REFERENCES customers (id));
                CREATE TABLE notes (id %s, tenant_id INTEGER DEFAULT 2, body VARCHAR(200))
                """.formatted(generatedKey()));
    }

    @BeforeEach
    void restoreRows() {
        shop.execute("""
                DELETE FROM notes; DELETE FROM orders; DELETE FROM customers;
                INSERT INTO customers VALUES
                    (1, 1, 'Ada', 'CANARY-ada', 'CANARY-1', 10),
                    (2, 1, 'Bo', NULL, 'CANARY-2', 20),
                    (3, 2, 'CANARY', 'CANARY-cy', 'CANARY-3', 30);
                INSERT INTO orders VALUES (1, 1, 10.25), (2, 1, 20.25), (3, 3, 30.25)
                """);
        original = contents();
        state = StateStore.inMemory();
        trail.clear();
    }

    @AfterEach
    void stopServers() {
        servers.forEach(Editor::close);
        servers.clear();
    }

    /** Returns a grant to change every table that the policy shows, with an operator's approval. */
    static Grant approved(Policy policy) {
        return Grant.of(policy).write("*", WriteOperation.values());
    }

    static Grant free(Policy policy) {
        return approved(policy).withoutApproval();
    }

    /** Starts a server. All of a test's servers share its state and its trail. */
    final Editor server(Grant grant) {
        return server(grant, Limits.defaults());
    }

    final Editor server(Grant grant, Limits limits) {
        return server(JdbcConnection.of(shop.url()), grant, limits, state, trail::add);
    }

    final Editor server(JdbcConnection connection, Grant grant) {
        return server(connection, grant, Limits.defaults(), state, trail::add);
    }

    final Editor server(JdbcConnection connection, Grant grant, Limits limits, StateStore store, AuditSink audit) {
        Editor editor = Editor.of(connection, grant, limits, store, audit);
        servers.add(editor);
        return editor;
    }

    final String rows(String sql) {
        return shop.query(sql).toString();
    }

    final void assertNothingWritten() {
        assertThat(contents()).isEqualTo(original);
    }

    private String contents() {
        return rows("SELECT * FROM customers ORDER BY id")
                + rows("SELECT * FROM orders ORDER BY id")
                + rows("SELECT * FROM notes");
    }
}
