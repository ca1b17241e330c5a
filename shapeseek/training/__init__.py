"""The training pack, the losses and the trainers."""
