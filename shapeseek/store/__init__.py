"""SQL rows, and the FAISS cache over their vectors."""
