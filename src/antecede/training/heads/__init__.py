"""The task heads. A new head is a class here and a decoder of the same name in `neural.decoding`.

The keys of `HEAD_TYPES` and the attribute names of parameters are stored in checkpoints. The names
of exported methods are the names of a model's ONNX files.
"""

from antecede.training.heads.agreement import AgreementHead
from antecede.training.heads.associations import BridgingHead, NearIdentityHead, SplitHead
from antecede.training.heads.attributes import AttributeHead
from antecede.training.heads.base import TaskHead
from antecede.training.heads.identity import IdentityHead
from antecede.training.heads.marks import MarkHead
from antecede.training.heads.mentions import MentionHead
from antecede.training.heads.pointers import PointerHead
from antecede.training.heads.semantic_type import SemanticTypeHead
from antecede.training.heads.sentences import SentenceHead
from antecede.training.heads.tags import TagHead
from antecede.training.heads.tree import TreeHead
from antecede.training.heads.zeros import ZeroHead

HEAD_TYPES: dict[str, type[TaskHead]] = {  # in dependency order
    "sentences": SentenceHead,
    "tags": TagHead,
    "tree": TreeHead,
    "mentions": MentionHead,
    "semantic_type": SemanticTypeHead,
    "identity": IdentityHead,
    "agreement": AgreementHead,
    "attributes": AttributeHead,
    "marks": MarkHead,
    "pointers": PointerHead,
    "bridging": BridgingHead,
    "near_identity": NearIdentityHead,
    "split": SplitHead,
    "zeros": ZeroHead,
}
