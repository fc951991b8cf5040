"""Finding the records of a study: its own batches, and those that kits brought home."""
