"""The .hmlc container, in which data sets and models are saved."""
