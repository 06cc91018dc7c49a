"""The compiled loops of CSSAG."""
