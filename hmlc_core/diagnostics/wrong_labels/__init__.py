"""Finding wrong labels: hide one label of a row, ask what belongs there, and weigh the answer against a slip."""
