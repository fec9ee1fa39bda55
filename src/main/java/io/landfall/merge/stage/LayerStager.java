package io.landfall.merge.stage;

import static java.util.Objects.requireNonNull;

import io.landfall.delivery.ChangeOptions;
import io.landfall.delivery.Layer;
import io.landfall.delivery.Layering;
import io.landfall.delivery.Load;
import io.landfall.failure.Refusal;
import io.landfall.merge.describe.Description;
import io.landfall.merge.describe.SchemaChange;
import io.landfall.merge.dialect.ColumnMapping;
import io.landfall.merge.dialect.Stage;
import io.landfall.merge.dialect.Syntax;
import io.landfall.merge.reject.BadRows;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Reduction;
import io.landfall.merge.sql.Relation;
import io.landfall.merge.sql.StageLoader;
import io.landfall.merge.sql.Staging;
import io.landfall.merge.strategy.StagedCells;
import io.landfall.merge.strategy.Strategies;
import io.landfall.merge.strategy.Strategy;
import io.landfall.merge.strategy.overlay.LayerStack;
import io.landfall.merge.strategy.overlay.NewerKeys;
import io.landfall.merge.strategy.overlay.Overlay;
import io.landfall.merge.strategy.overlay.PlannedLayer;
import io.landfall.rows.Binding;
import io.landfall.table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Brings the rows of a load's layers into one stage, each read on its own terms. Plain layers are
 * sent straight there. Any other is first staged and reduced as a load of its own.
 */
final class LayerStager {
  private final MergeContext context;
  private final Description first;
  private final Strategy strategy;
  private final List<PlannedLayer> planned = new ArrayList<>();
  private final List<LayerRows.Source> plain = new ArrayList<>();
  private final Map<Integer, Staged> reduced = new HashMap<>();

  /** Takes the description and the strategy of the first layer. */
  LayerStager(MergeContext context, Description first, Strategy strategy) {
    this.context = context;
    this.first = first;
    this.strategy = strategy;
  }

  Staged stage() throws SQLException {
    Layering layering = first.load().layering();
    if (first.load().options().has(ChangeOptions.SCD2)) {
      return spliced(layering.layers().subList(1, layering.layers().size()));
    }
    long room = 0;
    for (Layer layer : layering.layers()) {
      try {
        room = plan(layer, room);
      } catch (Refusal refusal) {
        throw explain(layer, refusal);
      }
    }
    LayerStack stack = new LayerStack(planned, layering.everWritten());
    List<Column> columns = new ArrayList<>(stack.plan().columns());
    Stream.of(Overlay.LAYER, Overlay.SHAPE, Overlay.SWEEPS)
        .forEach(name -> columns.add(Overlay.ownColumn(context.syntax(), name)));
    try (LayerRows rows = new LayerRows(context, stack, plain)) {
      Stage stage = new StageLoader(context, stack.plan()).send(columns, rows);
      Set<Column> withNull = new HashSet<>(rows.columnsWithNull());
      stack.plan().columns().stream().filter(stack::isPartial).forEach(withNull::add);
      List<Binding> bindings = new ArrayList<>();
      long due = 0;
      long number = 0;
      for (int position = 0; position < planned.size(); position++) {
        Staged own = reduced.get(position);
        LayerRows.Result read;
        if (own == null) {
          read = rows.result(position);
        } else {
          copy(stack, position, own, stage, number);
          planned
              .get(position)
              .parts()
              .forEach(part -> withNull.addAll(part.rows().columnsWithNull()));
          read =
              new LayerRows.Result(
                  own.intake().description(),
                  own.reduction().rows(),
                  number + numbersFor(position));
        }
        number = read.lastNumber();
        if (planned.get(position).shape().due()) {
          bindings.add(read.description().rows().binding());
          due += read.rows();
        }
      }
      return overlay(stack, new Relation(stage.relation(), false, withNull), due, bindings, rows);
    }
  }

  /** A history needs no overlay, only to know when each key is next spoken of. */
  private Staged spliced(List<Layer> newer) throws SQLException {
    for (Layer layer : newer) {
      Load load = layer.load();
      Load flat = load.withOptions(load.options().without(ChangeOptions.SCD2));
      try {
        stageApart(
            layer, first.beside(flat, Strategies.of(load), context.dialect()), Strategies.of(flat));
      } catch (Refusal refusal) {
        throw explain(layer, refusal);
      }
    }
    new NewerKeys(context, first, planned).gather().follow(strategy);
    return everyRow(context, first, strategy);
  }

  private Staged overlay(
      LayerStack stack, Relation all, long due, List<Binding> bindings, LayerRows rows)
      throws SQLException {
    Staged own = reduced.get(0);
    Staging staging =
        own == null
            ? Staging.of(all).withRules(none -> OperatorRules.of(first, context.syntax()))
            : own.reduction().sql().staging().withRows(all);
    Reduction layers =
        new Reduction(
            new Fragments(context.syntax(), stack.plan(), staging),
            due,
            own == null ? 0 : own.reduction().duplicates());
    Reduction net =
        new Overlay(context, stack, first.schema().before()).reduce(layers, first.rows()::locate);
    Intake read =
        own == null
            ? new Intake(rows.result(0).description(), net, new BadRows(context), due, 0, List.of())
            : own.intake();
    Description merged =
        new Description(first.load(), read.description().rows(), first.schema(), net.sql().plan());
    Intake intake =
        new Intake(merged, net, read.badRows(), read.rows(), read.leftOut(), read.statements());
    return new Staged.EveryRow(intake, net, bindings);
  }

  /** Returns how many numbers the layers since the last plain one take. */
  private long plan(Layer layer, long room) throws SQLException {
    int position = planned.size();
    Load load = layer.load();
    Strategy its = position == 0 ? strategy : Strategies.of(load);
    Description description =
        position == 0
            ? first.with(first.rows().withAllNames(), context.dialect())
            : first.beside(load, its, context.dialect());
    if (position > 0
        && !layer.applied()
        && SchemaChange.isNeeded(
            context.syntax(), first.plan().table(), load.options(), description.rows())) {
      throw LayerStack.apart();
    }
    if (Layer.isPlain(load.options())) {
      planned.add(
          PlannedLayer.of(layer, description, OperatorRules.of(description, context.syntax())));
      StageLayout layout = new StageLayout(context, description, StagedCells.NONE);
      plain.add(
          new LayerRows.Source(
              position, description, layout, room, refusal -> explain(layer, refusal)));
      return 0;
    }
    reduced.put(position, stageApart(layer, description, its));
    return room + numbersFor(position);
  }

  /** An applied layer is read without what its strategy remembers, since that includes itself. */
  private Staged stageApart(Layer layer, Description description, Strategy its)
      throws SQLException {
    Staged staged = everyRow(layer.applied() ? context.beside(null) : context, description, its);
    Intake intake = staged.intake();
    if (layer.applied() && intake.rejects().count() != layer.rejected()) {
      throw new Refusal("nothing tells which of its rows were set aside");
    }
    planned.add(
        PlannedLayer.reduced(
            context.session(),
            layer,
            intake.description(),
            intake.good().sql().staging().rules(),
            staged.reduction().sql()));
    return staged;
  }

  /** Rows keep their numbers, and the keys of each further part get a range after those. */
  private long numbersFor(int position) {
    return rowsInFiles(requireNonNull(reduced.get(position))) * (1 + keyParts(position).size());
  }

  private static long rowsInFiles(Staged staged) {
    return staged.intake().rows() + staged.intake().leftOut();
  }

  private List<PlannedLayer.Part> keyParts(int position) {
    Relation rows = requireNonNull(reduced.get(position)).reduction().sql().staging().rows();
    return planned.get(position).parts().stream()
        .filter(part -> !part.rows().equals(rows))
        .toList();
  }

  private void copy(LayerStack stack, int position, Staged own, Stage stage, long before)
      throws SQLException {
    Fragments sql = own.reduction().sql();
    Syntax syntax = context.syntax();
    for (PlannedLayer.Part part : planned.get(position).parts()) {
      int range = keyParts(position).indexOf(part) + 1;
      String number =
          range == 0
              ? sql.rowNumber("Source")
              : "ROW_NUMBER() OVER (ORDER BY %s)"
                  .formatted(sql.key(each -> sql.cell(part.rows(), "Source", each)));
      List<Column> columns =
          stack.plan().columns().stream().filter(part.shape().columns()::contains).toList();
      StringJoiner names = new StringJoiner(", ");
      StringJoiner values =
          new StringJoiner(", ").add((before + range * rowsInFiles(own)) + " + " + number);
      Stream.of(Stage.ROW_NUMBER, Overlay.LAYER, Overlay.SHAPE, Overlay.SWEEPS)
          .map(syntax::quote)
          .forEach(names::add);
      stack.marks(position, part.shape()).forEach(mark -> values.add(mark.toString()));
      for (Column column : columns) {
        String value = "Source." + syntax.quote(column.name());
        ColumnMapping mapping = syntax.mapping(column);
        names.add(syntax.quote(column.name()));
        values.add(
            part.rows().typed() && !mapping.isStagedAsStored() ? mapping.asText(value) : value);
      }
      context
          .session()
          .execute(
              "INSERT INTO %s (%s)\nSELECT %s FROM %s AS Source WHERE %s"
                  .formatted(stage.relation(), names, values, part.rows().sql(), part.condition()));
    }
  }

  private static Staged everyRow(MergeContext context, Description description, Strategy strategy)
      throws SQLException {
    Staged staged = new Stager(context, description, strategy).everyRow();
    if (strategy.truncates()) {
      throw new Refusal(
          "a truncate cannot be placed among files that come out of order. Name the source's order with --sequence.");
    }
    return staged;
  }

  private Refusal explain(Layer layer, Refusal refusal) {
    return layer.applied()
        ? Layer.outOfOrder(
            first.load().files().get(0).location(),
            first.name(),
            layer.load().files().get(0).location(),
            "which can no longer be read as it was (" + refusal.getMessage() + ")")
        : refusal;
  }
}
