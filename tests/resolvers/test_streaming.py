import pytest

import antecede
from antecede import AntecedeError, AntecedeWarning, Document

TOO_LONG = "a" * 101
ITEMS = ["Ana left.", None, "Omar left.", float("nan"), TOO_LONG, "Eva left."]


@pytest.fixture(scope="module")
def fast():
    return antecede.load("fast", threads=2, max_characters=100)


def test_error_names_the_index_after_the_earlier_results(fast):
    results = fast.pipe(["Ana left.", TOO_LONG])
    assert next(results).text == "Ana left."
    with pytest.raises(AntecedeError, match=r"^item 1: the document is longer"):
        next(results)


def test_errors_can_be_yielded_in_place(fast):
    results = fast.pipe(iter(ITEMS), on_error="yield")
    assert [r.text if isinstance(r, Document) else str(r)[:6] for r in results] == [
        "Ana left.", "item 1", "Omar left.", "item 3", "item 4", "Eva left.",
    ]  # fmt: skip


def test_errors_can_be_skipped_with_a_warning(fast):
    with pytest.warns(AntecedeWarning, match="skipped item [134]") as caught:
        texts = [document.text for document in fast.pipe(ITEMS, on_error="skip")]
    assert (texts, len(caught)) == (["Ana left.", "Omar left.", "Eva left."], 3)


def test_error_of_the_iterable_is_never_skipped(fast):
    def read_texts():
        yield "Ana left."
        raise OSError("disk")

    results = fast.pipe(read_texts(), on_error="skip")
    assert next(results).text == "Ana left."
    with pytest.raises(OSError, match=r"^disk$"):
        next(results)


def test_input_documents_get_no_language_hint(fast):
    list(fast.pipe([document := Document("Ana left.")]))
    assert document.language_hint is None
