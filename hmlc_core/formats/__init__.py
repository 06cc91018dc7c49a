"""Reading and writing users' files.

``loader`` drives a load. ``files`` unpacks the sources, ``guessing`` proposes their schema, and ``reading`` obeys it.
``patching`` changes the label cells of a user's table, and ``writers`` export a data set.
"""
