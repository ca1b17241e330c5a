"""Made-up data: demo shapes, composed rooms, simulated scans and sentences."""
