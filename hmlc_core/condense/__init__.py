"""CSSA and CSSAG: consistent labels from any scores."""
