package io.landfall.model;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * One case of the check of change feeds: a source's changes, cut into files, and a target for them.
 *
 * @param files in the order in which they were written
 * @param debezium whether the files are Debezium's, which may leave the column body out
 * @param observesName whether only the column name opens a version
 */
record ChangeStream(
    List<List<Change>> files,
    Sequence sequence,
    boolean history,
    boolean soft,
    boolean debezium,
    boolean observesName,
    boolean looseKey) {

  static final String UNSENT = "__debezium_unavailable_value";
  static final int EVERY_KEY = -1;
  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

  /** What the files say of the changes' order. */
  enum Sequence {
    NONE,
    /** A number that the table has a column for. */
    COLUMN,
    NUMBER,
    /** Two numbers. */
    PAIR,
    DAY
  }

  /**
   * One change.
   *
   * @param moment never falls, but may repeat
   * @param key {@link #EVERY_KEY} for a truncate
   * @param name null for a delete
   */
  record Change(int key, int moment, String name, String body) {
    boolean deletes() {
      return name == null;
    }
  }

  static ChangeStream of(long seed) {
    Random random = Seeds.random(seed);
    boolean history = random.nextInt(100) < 50;
    boolean debezium = random.nextInt(100) < 35;
    Sequence sequence = Sequence.values()[random.nextInt(Sequence.values().length)];
    if (history && random.nextInt(100) < 60) {
      sequence = Sequence.DAY;
    }
    List<List<Change>> files = new ArrayList<>();
    Set<Integer> present = new HashSet<>();
    int keys = 1 + random.nextInt(4);
    int moment = 7;
    boolean truncates = debezium && sequence != Sequence.NONE && random.nextBoolean();
    for (int file = 2 + random.nextInt(5); file > 0; file--) {
      boolean dropsBody = !debezium && sequence != Sequence.NONE && random.nextInt(100) < 20;
      List<Change> changes = new ArrayList<>();
      for (int line = 1 + random.nextInt(5); line > 0; line--) {
        int key = random.nextInt(keys);
        moment += random.nextInt(100) < 80 ? 1 : 0;
        if (dropsBody && present.contains(key)) {
          changes.add(new Change(key, moment, "n" + random.nextInt(2), UNSENT));
        } else if (truncates && random.nextInt(100) < 15) {
          present.clear();
          changes.add(new Change(EVERY_KEY, moment, null, null));
        } else if (dropsBody || random.nextInt(100) < (present.contains(key) ? 25 : 5)) {
          present.remove(key);
          changes.add(new Change(key, moment, null, null));
        } else {
          boolean lacksBody = !present.add(key) && debezium && random.nextBoolean();
          changes.add(
              new Change(
                  key,
                  moment,
                  "n" + random.nextInt(2),
                  lacksBody ? UNSENT : "b" + random.nextInt(3)));
        }
      }
      files.add(changes);
    }
    return new ChangeStream(
        files,
        sequence,
        history,
        random.nextInt(100) < 30,
        debezium,
        history && random.nextBoolean(),
        random.nextInt(100) < 25);
  }

  /** Returns whether versions start at their changes' own times, and not at their files'. */
  boolean isTimed() {
    return sequence == Sequence.DAY;
  }

  static LocalDate day(int number) {
    return FIRST_DAY.plusDays(number);
  }

  String create(String table) {
    return "CREATE TABLE %s (id %s NOT NULL, name {text} NOT NULL, body {text}, gone {boolean}%s%s)"
        .formatted(
            table,
            looseKey ? "{loose}" : "int",
            sequence == Sequence.COLUMN ? ", seq int" : "",
            history
                ? ", since date NOT NULL, until date, latest {boolean}, PRIMARY KEY (id, since)"
                : ", PRIMARY KEY (id)");
  }

  Map<String, String> options() {
    Map<String, String> options =
        new TreeMap<>(debezium ? Map.of("feed", "debezium") : Map.of("op-column", "op"));
    if (sequence != Sequence.NONE) {
      String major = !hasSequenceInSource() || sequence == Sequence.COLUMN ? "seq" : "source.seq";
      options.put(
          "sequence",
          sequence != Sequence.PAIR ? major : major + "," + major.replace("seq", "minor"));
    }
    if (truncates()) {
      options.put("max-delete", "100%");
    }
    if (history) {
      options.put("scd2", "since,until,latest");
    }
    if (history && (observesName || sequence != Sequence.NONE)) {
      options.put("observe", observesName ? "name" : "name,body");
    }
    if (truncates() && sequence == Sequence.COLUMN) {
      options.put("map", "source.seq=seq");
    }
    if (soft) {
      options.put("soft-delete", "gone");
    }
    return options;
  }

  private boolean hasSequenceInSource() {
    return truncates() || (debezium && isTimed());
  }

  private boolean truncates() {
    return files.stream().flatMap(List::stream).anyMatch(change -> change.key() == EVERY_KEY);
  }

  /** Returns whether a delimited file lacks the column body, and so cannot be read with others. */
  boolean dropsBody(int file) {
    return !debezium && files.get(file).stream().anyMatch(change -> UNSENT.equals(change.body()));
  }

  String fileName(int file) {
    return file + (debezium ? ".json" : ".csv");
  }

  String text(int file) {
    StringBuilder text =
        new StringBuilder(
            debezium ? "" : "op,id,name,seq,minor" + (dropsBody(file) ? "\n" : ",body\n"));
    for (Change change : files.get(file)) {
      String key =
          !looseKey
              ? "" + change.key()
              : change.deletes() ? "K" + change.key() : "k" + change.key();
      Object major =
          isTimed()
              ? day(change.moment())
              : sequence == Sequence.PAIR ? change.moment() / 3 : change.moment();
      String line;
      if (!debezium) {
        line = change.deletes() ? "D,%1$s,,%4$s,%5$s" : "U,%1$s,%2$s,%4$s,%5$s";
        line += dropsBody(file) ? "" : change.deletes() ? "," : ",%3$s";
      } else {
        String order = (isTimed() ? "'seq':'%4$s'" : "'seq':%4$s") + ",'minor':%5$s";
        String row =
            (looseKey ? "'id':'%1$s'" : "'id':%1$s") + (hasSequenceInSource() ? "" : "," + order);
        String body =
            change.key() == EVERY_KEY
                ? "'op':'t'"
                : change.deletes()
                    ? "'op':'d','before':{" + row + "},'after':null"
                    : "'op':'u','before':null,'after':{" + row + ",'name':'%2$s','body':'%3$s'}";
        line = "{" + body + ",'source':{" + order + "}}";
      }
      text.append(
              line.replace('\'', '"')
                  .formatted(key, change.name(), change.body(), major, change.moment() % 3))
          .append('\n');
    }
    return text.toString();
  }
}
