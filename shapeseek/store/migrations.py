"""Brings a library of any earlier format to this release's."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from shapeseek.errors import ShapeseekError


def configuration() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files("shapeseek") / "alembic").replace("%", "%%"))
    return config


def upgrade(connection: Connection, library_name: str) -> None:
    config = configuration()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise ShapeseekError(
            f"The library at {library_name} was made by a newer release of shapeseek (format {current}). "
            "Upgrade shapeseek to open it."
        )
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
