"""``regressor="strong"``: small neural networks, blended with linear models."""
