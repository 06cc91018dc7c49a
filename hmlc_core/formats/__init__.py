"""Reading and writing users' files.

``joining.reading`` drives a load. ``files`` unpacks the sources, ``recognition`` tells their kinds and roles,
``tables`` and ``readers`` parse them, ``hierarchies`` makes the tree or DAG, ``encoder`` makes the features, and
``joining.assembly`` the data set. ``writers`` export it, and ``stored`` is the .hmlc container.
"""
