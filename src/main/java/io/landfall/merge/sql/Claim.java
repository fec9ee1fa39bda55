package io.landfall.merge.sql;

import org.jspecify.annotations.Nullable;

/**
 * The rows that a merge has locked on a live table. Its statements touch no others, so whatever
 * another session writes meanwhile counts as having come after the merge.
 *
 * @param rows the staged rows to insert or update, each with {@link #IS_NEW}; null if none are set
 *     apart
 * @param doomed the keys of the rows to delete; null if none are set apart
 * @param inOnePass whether the rows to insert and update are left for the MERGE itself to lock
 */
public record Claim(@Nullable Relation rows, @Nullable Relation doomed, boolean inOnePass) {
  public static final Claim NONE = new Claim(null, null);
  public static final Claim ONE_PASS = new Claim(null, null, true);

  /** Is 1 for a row to insert, and 0 for one to update. */
  public static final String IS_NEW = "landfall_row_is_new";

  public Claim(@Nullable Relation rows, @Nullable Relation doomed) {
    this(rows, doomed, false);
  }
}
