package io.landfall.merge.run;

/**
 * What became of a file's rows and a table's.
 *
 * @param skipped new or changed rows that the chosen operations leave out
 * @param duplicates rows of the file that repeat a key, and were not counted again
 * @param onlyInTable rows that the file lacks and that stay
 * @param onlyInTableIsMinimum whether the table is too large to count for so small a file
 */
public record Counts(
    long inserted,
    long updated,
    long deleted,
    long unchanged,
    long skipped,
    long duplicates,
    long onlyInTable,
    boolean onlyInTableIsMinimum) {

  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, false);

  /** Returns the counts with more rows that were left out before the comparison. */
  public Counts skipping(long rows) {
    return new Counts(
        inserted,
        updated,
        deleted,
        unchanged,
        skipped + rows,
        duplicates,
        onlyInTable,
        onlyInTableIsMinimum);
  }

  /**
   * Returns the counts with other numbers of written and skipped rows. The file's other rows are
   * unchanged.
   */
  public Counts written(long inserts, long updates, long deletes, long skips) {
    long rest = unchanged + inserted + updated + skipped - inserts - updates - skips;
    // A row that was to be skipped as new may have turned up in the table since.
    return new Counts(
        inserts,
        updates,
        deletes,
        Math.max(0, rest),
        skips + Math.min(0, rest),
        duplicates,
        onlyInTable,
        onlyInTableIsMinimum);
  }
}
