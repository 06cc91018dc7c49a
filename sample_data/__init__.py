"""The script that builds the samples. Only hmlc_samples is installed."""
