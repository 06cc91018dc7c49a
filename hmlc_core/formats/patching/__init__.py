"""Put labels into the user's own files: which cells change and to what, and a module that writes them for each format.

A writer takes an ``Input`` and its ``FileChanges``, and leaves whatever these do not name as it was.
"""
