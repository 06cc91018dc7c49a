"""Reading and writing users' files.

``loader`` drives a load. ``files`` unpacks the sources, ``guessing`` proposes their schema, and ``reading`` obeys it.
``writers`` export a data set.
"""
