"""``regressor="strong"``: small neural networks, blended with kernel ridge regression on a learned kernel."""
