"""The built-in multilingual text encoder, and the heads that read its output.

docs/engine/encoder.md shows how to put a head on it.
"""

from askance.encoder.head import Head
from askance.encoder.network import Encoded, Encoder, default_encoder

__all__ = ["Encoded", "Encoder", "Head", "default_encoder"]
