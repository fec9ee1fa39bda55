package io.landfall.model;

import io.landfall.model.Race.Row;
import io.landfall.model.Race.Write;
import io.landfall.model.RacingClient.Committed;
import io.landfall.model.RacingClient.Effect;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The rule for live tables, for one key: the merge comes wholly before or wholly after each of the
 * application's transactions. A row that does not exist is null.
 */
final class RowHistory {

  /** What the merge does to a row. */
  enum Change {
    NONE,
    INSERT,
    UPDATE,
    DELETE,
    /** The row should go, but its children forbid that, so the whole merge is refused. */
    FORBIDDEN
  }

  private static final int NO_MERGE = -1;

  private final Race race;
  private final int key;
  private final Row end;
  private final List<Committed> transactions = new ArrayList<>();

  RowHistory(Race race, int key, List<Committed> all, Row end) {
    this.race = race;
    this.key = key;
    this.end = end;
    for (Committed transaction : all) {
      List<Effect> own =
          transaction.effects().stream().filter(each -> each.write().key() == key).toList();
      if (!own.isEmpty()) {
        transactions.add(new Committed(own, transaction.afterTheMerge()));
      }
    }
  }

  /** Returns the merge's change in each order that gives what the application saw and left. */
  Set<Change> explanations() {
    Set<Change> changes = EnumSet.noneOf(Change.class);
    for (int place = 0; place <= latestPlace(); place++) {
      if (isExplainedBy(place)) {
        changes.add(changeAt(place));
      }
    }
    changes.remove(Change.FORBIDDEN);
    return changes;
  }

  boolean isUntouchedByMerge() {
    return isExplainedBy(NO_MERGE);
  }

  /** Returns what the merge could have set out to do, at whichever moment it looked. */
  Set<Change> intentions() {
    Set<Change> changes = EnumSet.noneOf(Change.class);
    for (int place = 0; place <= latestPlace(); place++) {
      changes.add(changeAt(place));
    }
    return changes;
  }

  private int latestPlace() {
    return (int) transactions.stream().filter(each -> !each.afterTheMerge()).count();
  }

  private Change changeAt(int place) {
    Row row = race.table().get(key);
    for (Committed transaction : transactions.subList(0, place)) {
      for (Effect effect : transaction.effects()) {
        row = written(row, effect.write());
      }
    }
    return change(row);
  }

  private boolean isExplainedBy(int place) {
    Row row = race.table().get(key);
    for (int i = 0; i < transactions.size(); i++) {
      row = i == place ? merged(row) : row;
      for (Effect effect : transactions.get(i).effects()) {
        Row after = written(row, effect.write());
        if (!effect.returned().equals(returned(effect.write(), row, after))) {
          return false;
        }
        row = after;
      }
    }
    return Objects.equals(end, place == transactions.size() ? merged(row) : row);
  }

  private static String returned(Write write, Row before, Row after) {
    if ((before == null) != (write.action() == Race.Action.INSERT)) {
      return null;
    }
    return switch (write.action()) {
      case ADD_CHILD -> "child";
      case DELETE -> before.cells();
      default -> after.cells();
    };
  }

  private static Row written(Row row, Write write) {
    if (row == null) {
      return write.action() == Race.Action.INSERT ? new Row(write.value(), 1, 100, 0) : null;
    }
    return switch (write.action()) {
      case SET_PRICE -> new Row(write.value(), row.region(), row.visits(), row.children());
      case SET_REGION -> new Row(row.price(), write.value(), row.visits(), row.children());
      case VISIT -> new Row(row.price(), row.region(), row.visits() + 1, row.children());
      case ADD_CHILD -> new Row(row.price(), row.region(), row.visits(), row.children() + 1);
      case LOCK, INSERT -> row;
      case DELETE -> null;
    };
  }

  private Change change(Row row) {
    Row delivered = race.file().get(key);
    if (row == null) {
      return delivered != null && race.operations().contains("insert")
          ? Change.INSERT
          : Change.NONE;
    }
    if (delivered != null) {
      boolean differs = row.price() != delivered.price() || row.region() != delivered.region();
      return differs && race.operations().contains("update") ? Change.UPDATE : Change.NONE;
    }
    if (!race.deletes(key) || (race.filtered() && row.region() != 1)) {
      return Change.NONE;
    }
    boolean cascades = race.allowCascade() && !"NO ACTION".equals(race.schema().onDelete());
    return row.children() == 0 || cascades ? Change.DELETE : Change.FORBIDDEN;
  }

  private Row merged(Row row) {
    Row delivered = race.file().get(key);
    return switch (change(row)) {
      case NONE -> row;
      case INSERT -> delivered;
      case UPDATE -> new Row(delivered.price(), delivered.region(), row.visits(), row.children());
      case DELETE, FORBIDDEN -> null;
    };
  }

  @Override
  public String toString() {
    return "key %d: was %s, delivered %s, the application did %s, is %s"
        .formatted(key, race.table().get(key), race.file().get(key), transactions, end);
  }
}
