package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Mask;
import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Refuses a write whose outcome would answer a guess at a hidden or masked value. It goes by the schema and the rules
 * alone, so the refusal itself tells nothing of any row.
 *
 * <p>There are three such writes. An insert into a column behind a hash shows the hash of a chosen value, and so which
 * other rows hold it. And an update of a column that one expression reads together with a secret column, as {@code CHECK
 * (bonus <= salary)} does, fails or not according to the secret, and finds it by bisection. So does a write to a table
 * that a mask's subquery reads, such as one of salary bands.
 */
final class GuessingGuard {
    private static final String WHOLE_ROW = ".*";
    private static final Set<String> ROW_IDS = Set.of("rowid", "_rowid_", "oid");

    private GuessingGuard() {}

    /** The given columns are those that the caller sets, in any row. */
    static void check(WriteTarget target, Set<String> given) throws SQLException {
        List<String> masks = target.view().maskExpressions();
        Set<String> readers = given.isEmpty() && masks.isEmpty() ? Set.of() : readers(target);
        for (String mask : masks) {
            if (readers.stream().anyMatch(name -> SqlMentions.hasUnqualifying(mask, name))) {
                throw undoesMask(target);
            }
        }
        if (given.isEmpty()) {
            return;
        }
        Set<String> hashed = hashedByViews(target, readers);
        Set<String> secret =
                new HashSet<>(target.view().hiddenColumns(target.real().name()));
        target.real().columnNames().stream()
                .filter(column -> !target.showsPlainly(column))
                .forEach(secret::add);
        if (secret.isEmpty() && hashed.isEmpty()) {
            return;
        }
        Map<String, String> generated = target.dialect().generatedFrom(target.session(), target.real());
        Map<String, String> derived = new HashMap<>(generated);
        for (TableColumn column : target.real().columns()) {
            // On MySQL and MariaDB a default may read the new row's other columns. A cast's type is none.
            if (target.operation() == WriteOperation.INSERT && column.defaultValue() != null) {
                derived.putIfAbsent(column.name(), column.defaultValue().replaceAll("::\\w+", ""));
            }
        }
        boolean updates = target.operation() == WriteOperation.UPDATE;
        List<String> expressions = updates ? expressions(target, generated) : List.of();
        List<String> partitionKeys =
                updates ? target.dialect().partitionKeys(target.session(), target.real()) : List.of();
        for (String column : given) {
            Set<String> affected = SqlMentions.reaching(column, derived);
            if (affected.stream().anyMatch(each -> hashed.contains(each) || isUndoneByGuesses(target, each))) {
                throw target.refusal("the value of " + Texts.quote(column) + " is seen through a mask that writing"
                        + " guesses would undo. Leave it out");
            }
            if (ownMasks(target)
                    .anyMatch(sql -> Fragments.hasSubquery(sql, syntax(target)) && SqlMentions.hasAny(sql, affected))) {
                throw undoesMask(target);
            }
            Set<String> others = new HashSet<>(secret);
            // What one partition computes from the guess, another may store.
            target.generatedColumns().stream().filter(affected::contains).forEach(others::remove);
            Predicate<String> readsGuess = sql -> SqlMentions.hasAny(sql, affected) || hasWholeRow(target, sql);
            Predicate<String> readsSecret = sql -> SqlMentions.hasAny(sql, others) || hasWholeRow(target, sql);
            // A row that moves meets all that its new partition asks of its other columns.
            if (!others.isEmpty()
                    && (expressions.stream().anyMatch(readsGuess.and(readsSecret))
                            || partitionKeys.stream().anyMatch(readsGuess))) {
                throw target.refusal("the database combines " + Texts.quote(column)
                        + " with something that this account cannot read. Leave it out");
            }
        }
    }

    private static ToolException undoesMask(WriteTarget target) {
        return target.refusal("a mask reads what would be written, so that guesses would undo it");
    }

    private static Syntax syntax(WriteTarget target) {
        return target.engine().policy().syntax();
    }

    private static Stream<String> ownMasks(WriteTarget target) {
        return target.masks().values().stream().flatMap(mask -> mask.expression().stream());
    }

    /** Returns the names of the target and of the views and functions that read it. */
    private static Set<String> readers(WriteTarget target) throws SQLException {
        TableName written = target.real().name();
        return target.restricted()
                ? SqlMentions.reaching(written.name(), target.dialect().proxies(target.session(), written))
                : Set.of();
    }

    /** Returns the target's columns that a view over it may show behind a hash. A SQL mask there could read any. */
    private static Set<String> hashedByViews(WriteTarget target, Set<String> readers) throws SQLException {
        Set<String> hashed = new HashSet<>();
        if (readers.isEmpty()) {
            return hashed;
        }
        AccountView view = target.view();
        List<String> own = target.real().columnNames();
        for (TableSummary table : view.tables(view.schemas())) {
            Map<String, Mask> masks = readers.contains(table.name().name()) ? view.masks(table.name()) : Map.of();
            for (Map.Entry<String, Mask> mask : masks.entrySet()) {
                if (mask.getValue().expression().isPresent() && table.kind() != TableKind.TABLE) {
                    throw undoesMask(target);
                } else if (mask.getValue().equals(Mask.HASH)) {
                    Set<String> words =
                            view.wordsBehind(table.name(), mask.getKey()).orElse(Set.copyOf(own));
                    own.stream()
                            .filter(column -> words.stream().anyMatch(column::equalsIgnoreCase))
                            .forEach(hashed::add);
                }
            }
        }
        return hashed;
    }

    /** An operator's own mask may be a secret hash too, unless the grant names its column and so vouches for it. */
    private static boolean isUndoneByGuesses(WriteTarget target, String column) {
        Mask mask = target.masks().get(column);
        return mask != null
                && (mask.kind() == Mask.Kind.HASH
                        || (mask.kind() == Mask.Kind.SQL && !target.grantsColumnByName(column)));
    }

    private static List<String> expressions(WriteTarget target, Map<String, String> generated) throws SQLException {
        Stream<String> ofIndexes = target.real().indexes().stream()
                .flatMap(index -> Stream.concat(index.columns().stream(), Stream.ofNullable(index.condition())));
        List<String> further = target.dialect().furtherExpressions(target.session(), target.real());
        Stream<String> ofMasks = ownMasks(target)
                .map(sql -> mayPassWholeRow(target, sql) || SqlMentions.hasAny(sql, ROW_IDS) ? "t" + WHOLE_ROW : sql);
        return Stream.of(
                        target.real().checks().stream(),
                        generated.values().stream(),
                        ofIndexes,
                        ofMasks,
                        further.stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** On PostgreSQL, both {@code f(t)} and {@code t.f} give a function the row of {@code t}. */
    private static boolean mayPassWholeRow(WriteTarget target, String mask) {
        String table = target.real().name().name();
        List<String> columns = target.real().columnNames();
        Predicate<String> isColumn = name -> columns.stream().anyMatch(name::equalsIgnoreCase);
        return Fragments.selecting(mask, syntax(target)).names().stream()
                .anyMatch(name ->
                        name.values().stream().anyMatch(table::equalsIgnoreCase) && !isColumn.test(name.simple()));
    }

    /** A star after a dot stands for the whole row. */
    private static boolean hasWholeRow(WriteTarget target, String sql) {
        if (!sql.contains(WHOLE_ROW)) {
            return false;
        }
        try {
            List<Token> tokens = Lexer.tokens(sql, syntax(target));
            return IntStream.range(1, tokens.size())
                    .anyMatch(i -> tokens.get(i - 1).is(".") && tokens.get(i).is("*"));
        } catch (ToolException unreadable) {
            return true;
        }
    }
}
