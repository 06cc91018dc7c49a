from hmlc_core.formats.hierarchies.ontology import from_pairs, from_paths

__all__ = ["from_pairs", "from_paths"]
