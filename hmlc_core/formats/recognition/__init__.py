"""Tell what each file is, and which role it has in a data set."""
