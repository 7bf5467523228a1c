"""Games as training batches, and functions as models, for the plypipe tools. See plypipe-python(7)."""

from plypipe.models import Model, predict
from plypipe.moves import move_table, vocabulary
from plypipe.reading import batches, games
from plypipe.samples import Batch, read_samples
from plypipe.serving import serve
from plypipe.tools import ToolError

__all__ = [
    "Batch",
    "Model",
    "ToolError",
    "batches",
    "games",
    "move_table",
    "predict",
    "read_samples",
    "serve",
    "vocabulary",
]
