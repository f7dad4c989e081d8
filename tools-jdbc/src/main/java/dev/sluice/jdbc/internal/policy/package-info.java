/**
 * Stands between every tool and a database, so that an account meets only what it may see.
 *
 * <h2>The promise</h2>
 *
 * <p>Take two databases that differ only in what an account may not see. The account gets the same replies from both.
 * {@code docs/policy.md} lists the exceptions, of which time and the planner's choice of plan are the chief.
 *
 * <h2>Why it holds</h2>
 *
 * <p>A reply is made of rows, their order, an error, labels or a plan. The argument is that no part of a caller's query
 * ever has a hidden value before it, and that what the engine says about anything else does not get out. It assumes one
 * thing of a planner: that it moves no condition beneath a limit. It could not do so without changing answers,
 * unless it proved that the limit is never reached. Trino tries to, so there the limit stands over rows of unknown number.
 *
 * <ol>
 *   <li><b>One place decides what exists.</b> {@code Visibility} gives each relation an {@code Exposure}: its visible
 *       columns, their masks and its filters. What is computed from something hidden is hidden too: a view at any
 *       depth, a generated column, a partition that tells its key. So is anything whose sources cannot be told. Reads,
 *       writes and listings all ask it, over a snapshot of the catalog that is proved fresh with the query.
 *   <li><b>A query reaches data only by naming a table.</b> The guard lets through no function, type or catalog that
 *       could read anything else. A name that means no visible table is refused as a missing one is.
 *   <li><b>Every ruled table is replaced.</b> {@code Rewriter} puts in its place a subquery that selects only the visible
 *       columns, masked, from the visible rows. A hidden column then has no name, and a masked one no real value. The
 *       subquery stands ahead of all the caller's text, names its tables with their schema, and has been compiled
 *       alone, so no name of a caller's can change what a rule means. SQLite has words that are values only while no
 *       column bears them; {@code LooseWords} keeps callers from supplying one. The caller's comments are emptied first.
 *   <li><b>A table that the reader missed shows nothing.</b> {@code Backstop} trusts only the lexer. Wherever the name
 *       of a protected table is still left among the tokens, it makes that name mean an empty table, or none.
 *   <li><b>No part of a caller's query meets a hidden row or a masked column's real value.</b> A planner would otherwise
 *       be free to try an expression before the filter, which by failing would tell of the row, or to mask a value only
 *       after a join had sorted by it. So a table with a filter, a trusted view and a table whose masked column is read
 *       are always behind a barrier. Nothing tries to prove that a query can do without. DuckDB's barriers let statistics
 *       and casts through, so there the visible rows are copied by a statement of their own.
 *   <li><b>What does go inside a barrier cannot fail.</b> For indexes to serve, some conditions must. {@code Leakproof}
 *       spells each anew from a stored column of a plain type, an operator from a list, and literals. {@code Literals}
 *       computes any other constant beforehand, in a statement that reads no table. {@code Narrowings} adds equalities
 *       between such columns of one type, and a limit. They choose the rows that the operator's own SQL meets, so none
 *       is let in unless that cannot fail either: {@code Fallibility} must have read all of it as a small language of
 *       typed comparisons. Then they only drop rows, and what leaves the barrier depends on visible rows alone.
 *       <p>This step alone rests on knowing each engine. Its {@code PolicyDialect} says which types compare without
 *       failing, which sorts and searches are safe, and which conditions the planner may be shown. {@code
 *       PinnedColumns} keeps from it any that it could hold against a value that it reads beforehand. A gap in
 *       that knowledge is a leak, so {@code FallibilityTest} holds the comparisons against the engines.
 *   <li><b>Order tells nothing.</b> {@code Replacements} sorts the rows inside a barrier by what is visible. It spares only
 *       a plain scan: of one table, with no secret column in an index or in the filter.
 *   <li><b>The engine's words do not get out.</b> When a query fails, {@code ErrorFilter} has it planned again over
 *       tables with no rows and no rules. Only an error from that is shown; any other has a fixed text. Warnings are
 *       never shown, and fail a call only if step 6 let nothing in. {@code PlanFilter} keeps of a plan its steps and
 *       visible names, and where the planner reads rows, not even the steps.
 * </ol>
 *
 * <p>The operator's own SQL is trusted. A filter, mask or trusted view that fails on some row fails the queries of its
 * table, with a fixed text. The argument also takes the rules as given. Which rows a {@code tenant} block gives to whom,
 * which cells of a file stand under a name, and which writes could steer a mask are each judged elsewhere, and in doubt refused.
 *
 * <h2>What secrecy rests on</h2>
 *
 * <p>The packages {@code rule}, {@code visibility}, {@code query}, {@code rewrite} and {@code reply}, with the few classes
 * here that join them. Beneath them lie the lexer and clause reader in {@code sql}, the {@code guard}, the {@code
 * snapshot}, and each engine's {@code Relations} and {@code PolicyDialect}. {@code PolicyArchitectureTest} keeps those
 * five from depending on anything else.
 *
 * <p>It does not rest on {@code scope}, {@code pushdown} or {@code repair}. They make queries fast and keep their answers
 * and labels the same, and can only propose what steps 3 and 6 then check.
 *
 * <p>{@code rewrites.sql}, among the tests' resources, shows each step on an example.
 */
@NullMarked
package dev.sluice.jdbc.internal.policy;

import org.jspecify.annotations.NullMarked;
