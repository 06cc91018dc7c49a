"""Moved to hmlc_core.features.encoder."""

from hmlc_core.features.encoder import Encoder, FeatureKind

__all__ = ["Encoder", "FeatureKind"]
