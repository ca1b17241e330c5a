"""The library on disk. SQL is the truth, vectors included; the FAISS files are a cache of it."""
