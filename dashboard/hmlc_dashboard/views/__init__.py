"""One page a file: widgets and arrangement."""
