"""Make a hierarchy of edges or of labels that are paths, in the spelling that the rows use."""
