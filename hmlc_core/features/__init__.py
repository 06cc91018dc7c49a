"""From a data set's columns to a matrix. Words and categories are learnt from the rows that a model learns from."""
