package io.landfall.merge.strategy;

import static java.util.Objects.requireNonNull;

import io.landfall.content.Feed;
import io.landfall.content.LayoutOptions;
import io.landfall.content.OwnFields;
import io.landfall.delivery.ChangeOptions;
import io.landfall.delivery.MatchOptions;
import io.landfall.delivery.Operation;
import io.landfall.failure.Excerpt;
import io.landfall.failure.Misconfiguration;
import io.landfall.failure.Refusal;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.Plan;
import io.landfall.merge.dialect.ColumnMapping;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.sql.Fragments;
import io.landfall.option.Option;
import io.landfall.option.Options;
import io.landfall.rows.CellSource;
import io.landfall.rows.Claims;
import io.landfall.table.Column;
import io.landfall.table.Names;
import io.landfall.table.ReadingOptions;
import io.landfall.table.Table;
import io.landfall.table.type.Family;
import io.landfall.table.type.IntegerType;
import io.landfall.table.type.TextType;
import io.landfall.table.type.ValueType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells that make a staged row a change: its operation, its place in the order, its gaps. */
final class ChangeCells {
  private final Syntax syntax;
  private final Description description;
  private final Map<Column, CellSource> extra = new LinkedHashMap<>();
  private final Map<Column, String> required = new LinkedHashMap<>();
  private final List<Column> sequence = new ArrayList<>();
  private final Map<Column, SequenceField> textFields = new LinkedHashMap<>();
  private final @Nullable Column start;
  private final @Nullable Column modified;
  private final @Nullable Column operation;
  private final @Nullable Column unsent;

  /**
   * Chooses the cells.
   *
   * @param memory the table of earlier changes, whose types hold; null if none is kept
   * @param period in a history table, the column in which a version starts
   */
  ChangeCells(
      Syntax syntax, Description description, @Nullable Table memory, @Nullable Column period) {
    this.syntax = syntax;
    this.description = description;
    Options options = description.load().options();
    Plan plan = description.plan();
    if (plan.appends()) {
      throw new Refusal(
          "changes need a key, and the table has none that the file holds. Name one with --key.");
    }
    plan.key().forEach(column -> required.put(column, "key"));
    List<String> names = sequenceNames(description);
    names.forEach(name -> sequence.add(sequencePart(name, memory)));
    sequence.forEach(column -> required.put(column, "sequence"));
    boolean timed = sequence.isEmpty() ? memory != null : OwnColumns.holdsTime(sequence.get(0));
    if (period != null
        && timed
        && options.find(LayoutOptions.FEED).equals(Optional.of(Feed.DELTA))) {
      requireCommitTime(options.get(ChangeOptions.SEQUENCE));
    }
    start = period != null && timed ? start(names, period) : null;
    modified =
        memory == null
            ? null
            : add("landfall_modified", IntegerType.SIGNED_64, CellSource.Fact.MODIFIED);
    Set<CellSource> readOnDelete = new HashSet<>(extra.values());
    readOnDelete.addAll(CellSource.of(List.copyOf(required.keySet())));
    operation =
        operationField(options)
            .map(
                name ->
                    add(
                        "landfall_change",
                        TextType.upTo(1),
                        new CellSource.ChangeKind(
                            held(name, ChangeOptions.OP_COLUMN), readOnDelete)))
            .orElse(null);
    unsent =
        options.find(LayoutOptions.FEED).equals(Optional.of(Feed.DEBEZIUM))
            ? add("landfall_unsent", TextType.upTo(4000), CellSource.Fact.UNSENT)
            : null;
  }

  /** A preimage is a delete at the old row's own time, and so would erase that row's version. */
  private static void requireCommitTime(List<String> sequence) {
    if (!sequence.isEmpty() && !sequence.get(0).equalsIgnoreCase("_commit_timestamp")) {
      throw new Misconfiguration(
          "With --feed delta, versions cannot start at "
              + Excerpt.of(sequence.get(0))
              + ", since a delete repeats the row's old time. Use --sequence _commit_timestamp, or leave it out.");
    }
  }

  static Optional<String> operationField(Options options) {
    return options.has(LayoutOptions.FEED)
        ? Optional.of(OwnFields.OPERATION)
        : options.find(ChangeOptions.OP_COLUMN);
  }

  /** Returns the names in a file that options read. */
  static Set<String> fields(Options options) {
    Set<String> fields = new HashSet<>(options.get(ChangeOptions.SEQUENCE));
    operationField(options).ifPresent(fields::add);
    fields.add(OwnFields.SEQUENCE);
    return fields;
  }

  /** A new table gets the sequence as a column, unless its versions show that already. */
  static Claims claims(Options options, Table table) {
    Set<String> fields = fields(options);
    if (!table.exists() && !options.has(ChangeOptions.SCD2)) {
      options.get(ChangeOptions.SEQUENCE).stream()
          .filter(name -> !name.startsWith(Feed.DEBEZIUM_SOURCE))
          .forEach(fields::remove);
    }
    Set<String> filled = new HashSet<>(options.find(ChangeOptions.SCD2).orElse(List.of()));
    options.find(ChangeOptions.SOFT_DELETE).ifPresent(filled::add);
    return new Claims(fields, filled);
  }

  /**
   * A change file asks for its deletes itself. If it holds only those, it may lack what is
   * observed.
   */
  static Options forPlanning(Options given) {
    return operationField(given).isEmpty()
        ? given
        : given
            .without(MatchOptions.OBSERVE)
            .with(
                MatchOptions.OPS,
                given.find(MatchOptions.OPS).orElse(EnumSet.allOf(Operation.class)));
  }

  /** Returns those of some columns in which a difference counts. */
  static List<Column> observed(Description description, List<Column> columns) {
    List<String> names = description.load().options().get(MatchOptions.OBSERVE);
    List<Column> named =
        names.stream()
            .map(
                name ->
                    OwnColumns.find(
                        MatchOptions.OBSERVE,
                        name,
                        description.plan().table(),
                        "Correct the name."))
            .toList();
    return columns.stream().filter(column -> named.isEmpty() || named.contains(column)).toList();
  }

  private static List<String> sequenceNames(Description description) {
    Options options = description.load().options();
    List<String> names = new ArrayList<>(options.get(ChangeOptions.SEQUENCE));
    Feed feed = options.find(LayoutOptions.FEED).orElse(null);
    // A feed's own order breaks ties. That of DMS only puts load files before the others.
    boolean several = description.load().files().size() > 1 || !names.isEmpty();
    boolean orders = feed == Feed.DELTA || (feed == Feed.DMS && several);
    if (orders && description.rows().holds(OwnFields.SEQUENCE)) {
      names.add(OwnFields.SEQUENCE);
    }
    return names;
  }

  private Column sequencePart(String name, @Nullable Table memory) {
    List<Column> delivered = description.plan().columns();
    Optional<String> own = Names.match(name, Plan.names(delivered));
    if (own.isPresent()) {
      return description.plan().table().column(own.get());
    }
    String stagedName = sequenceName(sequence.size());
    if (name.equals(OwnFields.SEQUENCE)) {
      Column column = OwnColumns.declare(syntax, stagedName, IntegerType.SIGNED_64);
      extra.put(column, new CellSource.NamedField(name, column));
      return column;
    }
    SequenceField field =
        SequenceField.read(description.rows(), held(name, ChangeOptions.SEQUENCE));
    Column column =
        memory != null && memory.exists()
            ? OwnColumns.copy(memory.column(stagedName), stagedName, true)
            : OwnColumns.declare(syntax, stagedName, field.type(description.load().options()));
    if (column.type().family() == Family.TEXT && !field.first().isEmpty()) {
      textFields.put(column, field);
    }
    extra.put(column, new CellSource.NamedField(name, OwnColumns.copy(column, name, true)));
    return column;
  }

  static String sequenceName(int index) {
    return "landfall_sequence_" + (index + 1);
  }

  /** Reading the sequence once more, as the period's type, refuses a time that it would cut. */
  private Column start(List<String> names, Column period) {
    Column column = OwnColumns.copy(period, "landfall_start", true);
    names.stream()
        .limit(1)
        .filter(description.rows()::holds)
        .forEach(
            name ->
                extra.put(
                    column, new CellSource.NamedField(name, OwnColumns.copy(period, name, true))));
    return column;
  }

  private String held(String field, Option<?> option) {
    if (description.rows().binding().hasRows()
        && !description.rows().holds(field)
        && !description.rows().readWhole().holds(field)) {
      throw new Refusal(
          "--%s names %s, which the file lacks. Correct the name."
              .formatted(option.key(), Excerpt.of(field)));
    }
    return field;
  }

  private Column add(String name, ValueType type, CellSource source) {
    Column column = OwnColumns.declare(syntax, name, type);
    extra.put(column, source);
    return column;
  }

  StagedCells staged() {
    return new StagedCells(extra, required);
  }

  /** Returns the staged columns that order changes. Those of the table come as they are. */
  List<Column> sequence() {
    return sequence;
  }

  /** Returns the sequence, and where a tie with an earlier load can occur, the file's time. */
  List<Column> rank() {
    return Stream.concat(sequence.stream(), Stream.ofNullable(modified)).toList();
  }

  /** Returns the staged columns that give a change its place and its time. */
  List<Column> placing() {
    return Stream.concat(rank().stream(), Stream.ofNullable(start).filter(extra::containsKey))
        .toList();
  }

  /** Returns the staged columns that tell a change's kind, the operation first. */
  List<Column> kind() {
    return Stream.concat(Stream.ofNullable(operation), Stream.ofNullable(unsent)).toList();
  }

  Map<Column, SequenceField> textFields() {
    return textFields;
  }

  boolean sequenceIsInTable() {
    return !given().isEmpty() && description.plan().columns().containsAll(given());
  }

  /** Returns the sequence without what a feed adds. */
  List<Column> given() {
    return sequence.subList(0, description.load().options().get(ChangeOptions.SEQUENCE).size());
  }

  boolean hasOperations() {
    return operation != null;
  }

  /** Returns whether each change has a time of its own, under which it is remembered. */
  boolean isTimed() {
    return start != null;
  }

  /** Returns whether versions start at a column of the source's row, which a feed only copies. */
  boolean deletesRepeatTheirRowsTime() {
    Options options = description.load().options();
    Feed feed = options.find(LayoutOptions.FEED).orElse(null);
    if ((feed != Feed.DEBEZIUM && feed != Feed.MIRRORING) || !isTimed() || given().isEmpty()) {
      return false;
    }
    String name = options.get(ChangeOptions.SEQUENCE).get(0);
    String inFile =
        options.get(ReadingOptions.MAP).entrySet().stream()
            .filter(pair -> Names.loose(pair.getValue()).equals(Names.loose(name)))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(name);
    return !feed.owns(inFile) && !inFile.startsWith(Feed.DEBEZIUM_SOURCE);
  }

  String start(Fragments sql) {
    Column column = requireNonNull(start);
    if (sequence.isEmpty()) {
      return OwnColumns.fileTime(syntax, column, description.load());
    }
    ColumnMapping mapping = syntax.mapping(column);
    return mapping.sortable(
        extra.containsKey(column) ? sql.source(column) : mapping.cast(sql.source(sequence.get(0))));
  }

  Optional<String> modified(Fragments sql) {
    return Optional.ofNullable(modified).map(sql::source);
  }

  String isDelete(Fragments sql) {
    return isDelete(sql, "Source");
  }

  String isDelete(Fragments sql, String alias) {
    return operation == null
        ? "1 = 0"
        : sql.cell(sql.staging().rows(), alias, operation) + " = 'D'";
  }

  Optional<String> unsent(Fragments sql) {
    return Optional.ofNullable(unsent).map(sql::source);
  }

  /** Returns the condition under which one list of values comes after another. */
  static String follows(List<String> later, List<String> earlier) {
    String first = "%s > %s".formatted(later.get(0), earlier.get(0));
    return later.size() == 1
        ? first
        : "(%s OR (%s = %s AND %s))"
            .formatted(
                first,
                later.get(0),
                earlier.get(0),
                follows(later.subList(1, later.size()), earlier.subList(1, earlier.size())));
  }

  /** Returns the condition, never NULL, under which the table's row is newer than a change. */
  String tableIsNewer(Fragments sql, Function<Column, String> change) {
    String newer = follows(sortable(sql::target), sortable(change));
    return "CASE WHEN %s THEN 1 ELSE 0 END = 1".formatted(newer);
  }

  private List<String> sortable(Function<Column, String> side) {
    return given().stream()
        .map(column -> syntax.mapping(column).sortable(side.apply(column)))
        .toList();
  }
}
