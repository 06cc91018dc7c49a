"""The ``hmlc`` command and its subcommands."""
