from hypothesis import given
from support import documents

from antecede.formats.nesting import nested


@given(documents())
def test_brackets_nest_and_enclose_exactly_each_mention(document):
    stack, covered, text = [], dict.fromkeys(document.mentions, ""), ""
    for item in nested(document):
        if isinstance(item, str):
            text += item
            for mention in stack:
                covered[mention] += item
        elif item.opens:
            stack.append(item.mention)
        else:
            assert stack.pop() is item.mention
    assert (stack, text) == ([], document.text)
    assert covered == {mention: mention.text.replace(" … ", "") for mention in document.mentions}
