"""The one path through the model: geometry in; vectors, captions and objects out."""
