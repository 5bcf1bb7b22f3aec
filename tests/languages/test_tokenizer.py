import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antecede.languages import language_codes, load_language
from antecede.languages.tokenizer import tokenizer_for

tokenize = tokenizer_for(load_language("en"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, Ana’s won't.", "I ca n't , Ana ’s wo n't ."),
        ("DON'T go; we cannot", "DO N'T go ; we can not"),
        ("Dr. J. Smith (U.S.) paid $1,200.50...", "Dr. J. Smith ( U.S. ) paid $ 1,200.50 ..."),
        ("a well-known e-mail, No. 5. No.", "a well - known e-mail , No. 5 . No ."),
        ("See https://x.org/a-b?c=1, or a@b.co.", "See https://x.org/a-b?c=1 , or a@b.co ."),
        ("cafe\u0301 at 5pm", "cafe\u0301 at 5 pm"),
    ],
)
def test_words(text, words):
    assert [word.form for word in tokenize(text).words] == words.split()


def test_markup_and_emoji_are_words_that_are_marked_as_decoration():
    tokens = tokenize("# Title\n- **Ana** saw [it](http://x.org) - 👩‍🚀")
    shown = [word.form for i, word in enumerate(tokens.words) if i not in tokens.decoration]
    assert shown == ["Title", "Ana", "saw", "it", "-"]


@given(st.text(st.sampled_from(list("aNn't’.-_*[]()@/:1 \n\r\u0301😀İß")) | st.characters()))
def test_the_words_are_slices_that_cover_all_but_spaces(text):
    tokens = tokenize(text)
    end = 0
    for word in tokens.words:
        assert word.form == text[word.start : word.end] != ""
        assert word.start >= end
        assert not any(c.isprintable() for c in "".join(text[end : word.start].split()))
        end = word.end
    assert not any(c.isprintable() for c in "".join(text[end:].split()))
    for token in tokens.multiword_tokens:
        assert token.form == "".join(w.form for w in tokens.words[token.start : token.end])


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("ca", "L'escola dels col·legues d'en Pau", "L' escola de els col·legues d' en Pau"),
        ("ca", "endur-se-la, veure'l, Mont-ral, se'n", "endur se la , veure 'l , Mont-ral , se 'n"),
        ("pt", "A Sra. Lima deu-lhe o livro dele.", "A Sra. Lima deu lhe o livro de ele ."),
        ("pt", "Não nos viu nos EUA, àquela hora", "Não nos viu em os EUA , a aquela hora"),
        ("pt", "far-se-á, torná-la-ia, ex-sócio R$5", "fará se , tornaria la , ex-sócio R$ 5"),
        ("cs", "Kdybych např. šel, aby...", "Když bych např . šel , aby by . . ."),
        ("de", "Am 3. Mai wurde er 19. Dann ging er ins Haus.",
         "An dem 3. Mai wurde er 19 . Dann ging er in das Haus ."),
        ("es", "Dámelo para dárselo al Sr. Carlos", "Da me lo para dar se lo a el Sr. Carlos"),
        ("es", "hacerlo, oírlo, parte, órganos", "hacer lo , oír lo , parte , órganos"),
        ("eu", "XX. mendean bat-batean %5ek", "XX. mendean bat-batean %5ek"),
        ("fr", "Donne-le-moi jusqu’au rendez-vous", "Donne -le -moi jusqu’ à le rendez-vous"),
        ("fr", "Des amis des voisins aujourd'hui", "Des amis de les voisins aujourd'hui"),
        ("hu", "2005. január 3-án tudja-e", "2005. január 3-án tudja -e"),
        ("it", "Dammelo, farlo, portandoglielo", "Da me lo , far lo , portando glie lo"),
        ("it", "cavallo parlo Carlo diversi", "cavallo parlo Carlo diversi"),
        ("it", "eccolo dell'uomo DELLA un po'", "ecco lo di l' uomo DI LA un po'"),
        ("nl", "'t is z'n auto in Noord-Holland", "'t is z'n auto in Noord-Holland"),
        ("no", "17. mai, f.eks. i 2005. Han", "17. mai , f.eks. i 2005 . Han"),
        ("pl", "zrobiłem, mógłbym, stołem, działam", "zrobił em , mógł by m , stołem , działam"),
        ("ru", "А. Блок что-то писал в 1910 г.", "А. Блок что-то писал в 1910 г."),
        ("ta", "க. நாடுகளும் மற்றும் க்\u200cஷ", "க. நாடுகள் உம் மற்றும் க்\u200cஷ"),
    ],
)  # fmt: skip
def test_words_of_other_languages(code, text, words):
    found = tokenizer_for(load_language(code))(text).words
    assert [word.form for word in found] == words.split()


_SCRAPS = [
    *"aÉİß'’.-3 \n\u0301\u200dக்", "Im", "DELLA", "dell’", "far", "lo", "dámelo", "dárse", "des",
    "-t-il", "aby", "robił", "em", "நாடுகள", "ும்", "II.",
]  # fmt: skip


@pytest.mark.parametrize("code", language_codes())
@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(_SCRAPS) | st.characters(), max_size=12).map("".join))
def test_written_tokens_are_slices_that_cover_all_but_spaces(code, text):
    tokens = tokenizer_for(load_language(code))(text)
    fused = {token.start: token for token in tokens.multiword_tokens}
    index = end = 0
    while index < len(tokens.words):
        token = fused.get(index)
        words = tokens.words[index : token.end if token else index + 1]
        form, start = token.form if token else words[0].form, words[0].start
        assert start >= end
        assert not any(c.isprintable() for c in "".join(text[end:start].split()))
        index, end = index + len(words), words[-1].end
        assert text[start:end] == form
        spelt = "".join(word.form for word in words) == form
        for word in words:
            assert text[word.start : word.end] == (word.form if spelt else form)
            assert word.form
    assert not any(c.isprintable() for c in "".join(text[end:].split()))
