package io.landfall.model;

import static java.util.stream.Collectors.toCollection;

import io.landfall.merge.run.Shortcuts;
import io.landfall.model.Race.Action;
import io.landfall.model.Race.Row;
import io.landfall.model.Race.Schema;
import io.landfall.model.Race.Transaction;
import io.landfall.model.Race.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Makes a race from a seed. */
final class RaceGenerator {
  /** About as many as a small merge sends. */
  private static final int STATEMENTS = 14;

  private final Engine engine;
  private final Random random;
  private final Map<Integer, Row> table = new TreeMap<>();
  private final Map<Integer, Row> file = new TreeMap<>();

  RaceGenerator(long seed, Engine engine) {
    this.engine = engine;
    random = Seeds.random(seed);
  }

  Race race(boolean hasMerge) {
    boolean enforced = chance(70);
    boolean partitioned = chance(15);
    String onDelete = enforced && chance(55) ? pick("CASCADE", "SET NULL", "NO ACTION") : null;
    Schema schema =
        new Schema(
            engine,
            enforced,
            !partitioned && enforced && chance(25),
            partitioned,
            onDelete,
            chance(40));
    boolean empty = chance(enforced && !schema.audited() ? 45 : 5);
    for (int key = 0; key < Race.KEYS; key++) {
      Row row = new Row(random.nextInt(3), pick(1, 1, 2), 0, 0);
      if (chance(70)) {
        file.put(key, chance(50) ? row : new Row(random.nextInt(3), pick(1, 1, 2), 0, 0));
      }
      if (!empty && chance(70)) {
        int children = onDelete != null && chance(file.containsKey(key) ? 30 : 5) ? 1 : 0;
        table.put(key, new Row(row.price(), row.region(), 0, children));
      }
    }
    String operations =
        chance(70)
            ? "insert,update,delete"
            : pick("insert,update", "insert", "update", "delete", "insert,delete", "update,delete");
    boolean filtered = chance(35);
    int doomed = (int) table.keySet().stream().filter(key -> isDoomed(key, filtered)).count();
    // On InnoDB, clients would wait for the gaps that each other's constraints lock.
    int clients = engine == Engine.POSTGRESQL ? pick(1, 2, 2, 3) : 1;
    List<List<Transaction>> transactions = new ArrayList<>();
    for (int client = 0; client < clients; client++) {
      transactions.add(transactions(client, clients, onDelete != null));
    }
    return new Race(
        schema,
        table,
        file,
        null,
        new TreeSet<>(Arrays.asList(operations.split(",", -1))),
        filtered,
        chance(40) ? doomed : Race.KEYS,
        chance(20),
        schema.audited() && engine == Engine.POSTGRESQL && chance(20),
        empty && chance(70) ? null : pick(null, hasMerge ? "merge" : null, "statements"),
        chance(empty ? 15 : 50) ? Shortcuts.NEVER : Shortcuts.WHEN_POSSIBLE,
        transactions);
  }

  /** Returns a race with a file of changes, or one that may be written in one pass, or both. */
  Race feedRace() {
    Race race = race(true);
    boolean plain = chance(75);
    Set<Integer> named =
        plain && chance(40)
            ? null
            : IntStream.range(0, Race.KEYS)
                .filter(key -> !file.containsKey(key) && chance(70))
                .boxed()
                .collect(toCollection(TreeSet::new));
    return new Race(
        plain
            ? new Schema(engine, true, false, false, race.schema().onDelete(), false)
            : race.schema(),
        table,
        file,
        named,
        plain ? new TreeSet<>(Set.of("insert", "update", "delete")) : race.operations(),
        race.filtered(),
        race.maxDelete(),
        race.allowCascade(),
        !plain && race.disableTriggers(),
        plain ? null : race.apply(),
        plain ? Shortcuts.WHEN_POSSIBLE : race.shortcuts(),
        race.clients());
  }

  private boolean isDoomed(int key, boolean filtered) {
    return !file.containsKey(key) && (!filtered || table.get(key).region() == 1);
  }

  private List<Transaction> transactions(int client, int clients, boolean hasChild) {
    List<Transaction> transactions = new ArrayList<>();
    int moment = random.nextInt(STATEMENTS);
    for (int i = pick(1, 1, 2, 3); i > 0; i--) {
      List<Write> writes = new ArrayList<>();
      boolean brief = chance(60);
      for (int j = pick(1, 2, 3, 4); j > 0; j--) {
        int key = client + clients * random.nextInt(Race.KEYS / clients);
        Action action = action(key, hasChild);
        int value = action == Action.SET_REGION ? pick(1, 2) : random.nextInt(4);
        writes.add(new Write(moment, action, key, value));
        moment += brief ? 0 : pick(0, 1, 2, 3);
      }
      transactions.add(new Transaction(writes, moment, chance(90)));
      moment += pick(0, 1, 2, 4);
    }
    return transactions;
  }

  private Action action(int key, boolean hasChild) {
    if (!table.containsKey(key) && chance(75)) {
      return Action.INSERT;
    }
    Action action =
        chance(file.containsKey(key) ? 0 : 30) ? Action.ADD_CHILD : pick(Action.values());
    return action == Action.ADD_CHILD && !hasChild ? Action.SET_REGION : action;
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
