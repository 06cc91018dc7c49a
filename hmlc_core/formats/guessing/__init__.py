"""Look at files and propose a schema for them. Every heuristic of loading is here; ``proposal`` drives the rest."""
