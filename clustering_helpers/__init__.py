"""What the lessons import: data, model scaffolds and the self-check."""

from clustering_helpers.datasets import X1, X2, X
from clustering_helpers.models import EMModel, KmeansModel
from clustering_helpers.self_check import check, hint, progress, ready

__all__ = ["X1", "X2", "EMModel", "KmeansModel", "X", "check", "hint", "progress", "ready"]
