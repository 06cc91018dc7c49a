"""Tables of rows: their cells, their layout and the role of each column."""
