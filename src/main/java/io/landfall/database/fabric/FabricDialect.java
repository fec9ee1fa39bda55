package io.landfall.database.fabric;

import io.landfall.database.tsql.StageTable;
import io.landfall.database.tsql.TransactDialect;
import io.landfall.database.warehouse.Redaction;
import io.landfall.database.warehouse.StagedParts;
import io.landfall.delivery.ExternalStage;
import io.landfall.merge.dialect.Access;
import io.landfall.merge.dialect.JsonBatches;
import io.landfall.merge.dialect.Locking;
import io.landfall.merge.dialect.Session;
import io.landfall.merge.dialect.Stage;
import io.landfall.storage.Storage;
import io.landfall.table.Column;
import io.landfall.table.RowCursor;
import java.sql.SQLException;
import java.util.List;

/** Fabric Warehouse. */
public final class FabricDialect extends TransactDialect {
  /** Each insert writes a file, so batches are large; a text value may have 16 MB. */
  private static final int BATCH_BYTES = 2_000_000;

  public FabricDialect() {
    super(new FabricSyntax(), new FabricQueries());
  }

  @Override
  public String name() {
    return "fabric";
  }

  @Override
  public boolean has(Capability capability) {
    return switch (capability) {
      case MERGE, MERGE_BY_SOURCE, MOVES_IDENTITY, TRANSACTIONAL_DDL -> true;
      case UNIQUE_PER_ROW, CHEAP_READ, DIRECT_LOAD, COUNTING_MERGE -> false;
    };
  }

  @Override
  public Locking locking() {
    return new FabricLocking();
  }

  @Override
  protected String settings(Access access) {
    return syntax().settings(access);
  }

  @Override
  protected long fill(Session session, StageTable stage, Stage.Request request, RowCursor rows)
      throws SQLException {
    ExternalStage external = request.external();
    return external == null
        ? new JsonBatches(stage.respell(rows), BATCH_BYTES).sendAll(session, stage.insertFrom("?"))
        : copy(session, stage, rows, external, request.storage());
  }

  private static long copy(
      Session session, StageTable stage, RowCursor rows, ExternalStage external, Storage storage)
      throws SQLException {
    CopyInto copy = new CopyInto(external);
    List<Column> columns = stage.columns();
    try (StagedParts parts = new StagedParts(storage, external.location())) {
      parts.write(
          columns.stream().map(Column::name).toList(),
          columns.stream().skip(1).map(Column::type).toList(),
          rows);
      if (!parts.names().isEmpty()) {
        session.execute(copy.statement(stage.relation(), parts.folder(), parts.names()));
      }
    } catch (SQLException error) {
      throw Redaction.of(external).apply(error);
    }
    return session.number(stage.count());
  }
}
