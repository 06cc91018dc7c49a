"""Read files as a schema says. Nothing here guesses; ``reader`` drives the rest."""
