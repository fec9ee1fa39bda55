package io.landfall.merge.strategy.overlay;

import io.landfall.delivery.Layer;
import io.landfall.failure.Refusal;
import io.landfall.merge.describe.Description;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.run.MergeContext;
import io.landfall.merge.sql.Fragments;
import io.landfall.merge.sql.Staging;
import io.landfall.merge.strategy.NewerChanges;
import io.landfall.table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Gathers the keys of the applied layers that follow a late file of a history.
 *
 * @param layers each staged on its own
 */
public record NewerKeys(MergeContext context, Description late, List<PlannedLayer> layers) {

  public NewerChanges gather() throws SQLException {
    Session session = context.session();
    List<Column> key = late.plan().key();
    List<String> queries = new ArrayList<>();
    List<NewerChanges.File> files = new ArrayList<>();
    for (PlannedLayer layer : layers) {
      if (!layer.plan().key().equals(key)) {
        throw refusal(layer, "which has another key");
      }
      for (PlannedLayer.Part part : layer.parts()) {
        queries.add(keys(part, files.size()));
      }
      String sweep =
          layer.deletesAbsent() ? Objects.requireNonNullElse(layer.filter(), "1 = 1") : null;
      files.add(new NewerChanges.File(layer.layer().load(), layer.shape().columns(), sweep));
    }
    String keys =
        context.dialect().derive(session, session.newStageName(), queries.get(0), key).relation();
    for (String query : queries.subList(1, queries.size())) {
      session.execute("INSERT INTO " + keys + "\n" + query);
    }
    return new NewerChanges(
        keys,
        files,
        late.load().layering().everWritten(),
        reason -> refusal(layers.get(0), reason));
  }

  private String keys(PlannedLayer.Part part, int position) {
    Shape shape = part.shape();
    int says =
        shape.writes()
            ? NewerChanges.WRITES
            : shape.removes() || shape.marks() ? NewerChanges.DELETES : NewerChanges.SETS_ASIDE;
    Fragments sql = new Fragments(context.syntax(), late.plan(), Staging.of(part.rows()));
    return "SELECT %s, %s AS %s, %s AS %s FROM %s WHERE %s"
        .formatted(
            sql.named(late.plan().key(), sql::source),
            position,
            NewerChanges.FILE,
            says,
            NewerChanges.SAYS,
            sql.sourceRows(),
            part.condition());
  }

  private Refusal refusal(PlannedLayer newer, String reason) {
    return Layer.outOfOrder(
        late.load().files().get(0).location(), late.name(), newer.location(), reason);
  }
}
