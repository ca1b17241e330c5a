"""`python -m shapeseek`."""

from shapeseek.cli import main

main()
