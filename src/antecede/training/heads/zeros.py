"""Tag the words that govern a zero, with one label for each role."""

from antecede.resolvers.empty_nodes import ZEROS
from antecede.training.heads.marks import MarkHead


class ZeroHead(MarkHead):
    graphs = gates = ("zeros",)
    mark_names = ZEROS
    zeros = MarkHead.marks
