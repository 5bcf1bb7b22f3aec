import pytest

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.evaluation.alignment import pair_documents


def test_the_document_without_a_partner_is_named_by_its_whole_id():
    both = [Document(id=id, text="") for id in ("news/a", "news/b")]
    with pytest.raises(AntecedeError, match="the response lacks 'news/b'"):
        pair_documents(both, both[:1])
    with pytest.raises(AntecedeError, match="the key lacks 'news/b'"):
        pair_documents(both[:1], both)
