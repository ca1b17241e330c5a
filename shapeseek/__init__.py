"""Search 3D models and room scans by sentence, photo or shape."""
