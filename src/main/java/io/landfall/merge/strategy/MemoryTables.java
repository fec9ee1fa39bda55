package io.landfall.merge.strategy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.landfall.content.Feed;
import io.landfall.content.LayoutOptions;
import io.landfall.delivery.ChangeOptions;
import io.landfall.delivery.MatchOptions;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.run.MergeContext;
import io.landfall.option.Options;
import io.landfall.table.Column;
import io.landfall.table.Names;
import io.landfall.table.Table;
import io.landfall.table.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The tables beside the ledger in which a delivery remembers what came before. Any may be missing.
 *
 * @param changes see {@link ChangeMemory}
 * @param kinds the columns that each of the {@link ChangeKinds} sends
 * @param truncates see {@link Truncates}
 * @param obsolete whether they were kept for a table that has since been dropped, whose new rows
 *     they must not hold back
 */
record MemoryTables(Table changes, Table kinds, Table truncates, boolean obsolete) {
  private static final int LONGEST_NAME = 54;

  /** Describes the tables; empty for a load that keeps none. */
  static Optional<MemoryTables> find(MergeContext context, Description description)
      throws SQLException {
    TableName configured = context.ledger();
    Options options = description.load().options();
    if (configured == null
        || !(options.has(ChangeOptions.SEQUENCE) || versionsHideChanges(options))) {
      return Optional.empty();
    }
    TableName ledger = context.dialect().exactName(context.session(), configured);
    List<TableName> names =
        Stream.of("", "kinds", "truncates").map(use -> name(ledger, description, use)).toList();
    List<Table> found = context.dialect().describe(context.session(), names);
    return found.get(0).exists() || !tableShowsAll(description)
        ? Optional.of(
            new MemoryTables(
                found.get(0), found.get(1), found.get(2), !description.schema().before().exists()))
        : Optional.empty();
  }

  /** A version shows neither which values were only carried over, nor those replaced in place. */
  private static boolean versionsHideChanges(Options options) {
    return options.has(ChangeOptions.SCD2)
        && (options.find(LayoutOptions.FEED).equals(Optional.of(Feed.DEBEZIUM))
            || (options.has(ChangeOptions.OP_COLUMN) && options.has(MatchOptions.OBSERVE)));
  }

  /** Another key or sequence starts another memory, since the old one would mean nothing. */
  private static TableName name(TableName ledger, Description description, String use) {
    Options options = description.load().options();
    String identity =
        List.of(
                description.name(),
                Plan.names(description.plan().key()),
                options.get(ChangeOptions.SEQUENCE).stream().map(Names::loose).toList(),
                options.has(ChangeOptions.SCD2))
            + use;
    String readable =
        ledger.name()
            + "_"
            + description.name().name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_")
            + (use.isEmpty() ? "" : "_" + use);
    String name = "%." + LONGEST_NAME + "s_%.8s";
    return new TableName(
        ledger.schema(),
        name.formatted(readable, UUID.nameUUIDFromBytes(identity.getBytes(UTF_8))));
  }

  private static boolean tableShowsAll(Description description) {
    Options options = description.load().options();
    Names written = new Names(Plan.names(description.plan().observed()));
    return ChangeCells.operationField(options).isEmpty()
        && !options.has(ChangeOptions.SCD2)
        && options.get(ChangeOptions.SEQUENCE).stream().allMatch(written::resembles)
        && !lacksColumn(description.plan());
  }

  /** Returns whether the table has a column that these files lack, and a late one could fill. */
  static boolean lacksColumn(Plan plan) {
    Names marks = new Names(plan.options().find(ChangeOptions.SOFT_DELETE).stream().toList());
    return plan.table().columns().stream()
        .filter(column -> column.role() == Column.Role.PLAIN && !plan.columns().contains(column))
        .anyMatch(column -> !plan.shaping().fills(column) && !marks.resembles(column.name()));
  }

  /** Runs the DDL for one of the tables, except in a simulation, and returns what is then there. */
  static Table define(MergeContext context, Table found, List<String> ddl) throws SQLException {
    if (ddl.isEmpty() || context.settings().simulate()) {
      return found;
    }
    context.session().execute(ddl);
    return context.dialect().describe(context.session(), List.of(found.name())).get(0);
  }
}
