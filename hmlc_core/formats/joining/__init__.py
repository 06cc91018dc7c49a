"""Put the files of one data set together: read each, match their rows, and make the data set."""
