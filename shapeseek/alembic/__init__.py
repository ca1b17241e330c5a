"""The migrations that `shapeseek.store` applies when it opens a library."""
