"""Writing data sets and tables as files."""
