"""Opening a data set: from files, the catalog or the samples."""
