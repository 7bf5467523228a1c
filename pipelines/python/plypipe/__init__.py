"""Chess games as training batches, from the plypipe tools. See plypipe-python(7)."""

from plypipe.reading import batches, games, vocabulary
from plypipe.samples import Batch, read_samples
from plypipe.tools import ToolError

__all__ = ["Batch", "ToolError", "batches", "games", "read_samples", "vocabulary"]
