package dev.sluice.jdbc.internal.write;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.dialect.WriteDialect.Reaction;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.source.Source;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Refuses a write that could reach rows which nobody previewed, unless the grant allows that. It goes by the schema and
 * not by the rows: a cascade also reaches child rows that row-level security hides from us.
 */
final class SideEffects {
    private final Target target;
    private final Set<String> changed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** The columns are those that an update sets. */
    SideEffects(Target target, Collection<String> columns) {
        this.target = target;
        changed.addAll(columns);
        changed.addAll(target.generatedColumns());
    }

    /** Refuses those that the session's login can see. */
    void refuseSeen(Session session) throws SQLException {
        if (!target.grant().allowsSideEffects()
                && target.dialect().reactions(session, target.real()).stream().anyMatch(this::isSetOff)) {
            throw target.refusal("that would fire a trigger or cascade to other rows. An operator can allow it with"
                    + " side_effects: true on the grant");
        }
    }

    /** Refuses them all, and the write itself if neither the writer's login nor the reader's could see them all. */
    void ruleOut(Session writer, Source source) throws SQLException {
        refuseSeen(writer);
        if (target.grant().allowsSideEffects() || blindness(writer).isEmpty()) {
            return;
        }
        Optional<String> lacking = source.read(writer.call(), reader -> {
            refuseSeen(reader);
            return blindness(reader);
        });
        if (lacking.isPresent()) {
            throw target.refusal("the database does not show whether that would fire a trigger or cascade. An"
                    + " operator can give its login " + lacking.get() + ", or set side_effects: true on the grant");
        }
    }

    private Optional<String> blindness(Session session) throws SQLException {
        return target.dialect().blindness(session, target.real().name());
    }

    private boolean isSetOff(Reaction reaction) {
        return reaction.operation() == target.operation()
                && (reaction.operation() != WriteOperation.UPDATE
                        || reaction.column() == null
                        || changed.contains(reaction.column()));
    }
}
