"""Runs the migrations inside the transaction that `shapeseek.store.migrations` has opened."""

from alembic import context

from shapeseek.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True
)
context.run_migrations()
