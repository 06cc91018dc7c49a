"""Labels for many rows: repaired scores, new rows and saved models."""
