import re

import pytest
from parsed import parsed
from support import ROOT, chains

import antecede
from antecede import AntecedeError

SENTENCE = (
    "The/DET/2/det dog/NOUN/6/nsubj/sg that/PRON/4/nsubj/rel bit/VERB/2/acl:relcl "
    "Bo/PROPN/4/obj barked/VERB/0/root//bark"
)


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        return antecede.load(tmp_path / "mine.toml", **options)

    return load


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ('extends = "gumm"', 1, "did you mean 'gum'"),
        ('extends = "mine.toml"', 1, "extends itself"),
        ('\ntables = ["enn"]', 2, "did you mean 'en'"),
        ("[mention]", 1, "did you mean 'mentions'"),
        ("[rules.a]\ndistance = 1\n[rules.b]\ndistanse = 1", 4, "did you mean 'distance'"),
        ('[rules.a]\ndirection = "bak"', 2, "did you mean 'back'"),
        ('[rules.a]\nmatch = [\n"lemma",\n"acronyn"]', 4, "did you mean 'acronym'"),
        ('[rules.a]\nanaphor = "from=proper"', 2, "did you mean 'form'"),
        ('[rules.a]\nanaphor = "form=propper"', 2, "did you mean 'proper'"),
        ('[rules.a]\nanaphor = "Numbr=Sing"', 2, "did you mean 'Number'"),
        ('[rules.a]\nanaphor = "chld(upos=DET)"', 2, "did you mean 'child'"),
        ('[rules.a]\nanaphor = "child(upos=DET"', 2, "not closed"),
        ('[rules.a]\nanaphor = "lemma=/[/"', 2, "no regular expression"),
        ('[lists]\npets = "dog"\n[mentions]\nheads = "lemma=@pet"', 4, "did you mean 'pets'"),
        ('extends = "gum"\n[rules.a]\nmatch = []\nrank = "pronon"', 4, "did you mean 'pronoun'"),
        ('extends = "gum"\n[rules.a]\nmatch = []\nbefore = "nam"', 4, "did you mean 'name'"),
        ('extends = "gum"\n[rules.predicativ]\nenabled = false', 2, "did you mean 'predicative'"),
        ('[rules.a]\n\ndistance = "far"', 3, "Expected `int`"),
        ("[rules.a]\nconfidence = 2", 2, "<= 1"),
        ('[edits.a]\nnodes = ["", ""]\nwhere = "#1>#3"', 3, "no node '#3'"),
        ('[edits.a]\nnodes = [""]\nset = "#1:deprl=obj"', 3, "did you mean 'deprel'"),
        ('[output]\nscheme = "arau"', 2, "did you mean 'arrau'"),
        ("\n[rules", 2, "Expected"),
    ],
)
def test_a_fault_has_its_line_and_the_nearest_name(load, text, line, message):
    with pytest.raises(AntecedeError, match=rf"mine\.toml:{line}: ") as error:
        load(text + "\n")
    assert message in str(error.value)


def test_a_file_extends_a_shipped_one(load):
    resolver = load(
        """extends = "gum"
        mentions.breaks = ["...", "deprel=acl:relcl"]
        [rules.pets]
        anaphor = "form=proper"
        antecedent = "lemma=dog"
        ignore = ["type", "gender"]
        before = "name"
        """,
        explain=True,
    )
    document = resolver(parsed(SENTENCE))
    assert chains(document) == [["The dog", "Bo"]]
    assert document.mentions[1].extra["explanation"] == "rule pets"


def test_an_edit_rewires_the_tree_before_mentions_are_found(load):
    resolver = load(
        """extends = "ud"
        [edits.lift]
        nodes = ["lemma=dog", "upos=VERB", "upos=PROPN"]
        where = "#1>#2 #1.2,3#3"
        set = "#2:head=#3 #3:deprel=appos"
        """
    )
    assert chains(resolver(parsed(SENTENCE)))[0][:2] == ["The dog", "that bit Bo"]


def test_types_come_from_lexicons_then_governors_then_suffixes(load):
    resolver = load(
        """extends = "ud"
        [entries]
        heads = { bank = ["place/shore", "organization"] }
        governors = { "bark nsubj" = ["animal"], "lend nsubj" = ["organization"] }
        suffixes = { cation = ["event"] }
        """
    )
    pairs = "bank bark", "bank lend", "vitrification bark", "vitrification end"
    found = [resolver(parsed("{}/NOUN/2/nsubj {}/VERB/0/root".format(*p.split()))) for p in pairs]
    assert [d.entities[0].type for d in found] == ["place", "organization", "animal", "event"]
    assert found[0].mentions[0].extra["subclass"] == "shore"


def test_an_atomic_name_holds_no_mention(load):
    name = parsed("Game/PROPN/0/root of/ADP/3/case Kings/PROPN/1/nmod")
    assert len(load('extends = "ud"')(name).mentions) == 2
    atomic = load('extends = "ud"\nentries.atomic = { "game of kings" = ["yes"] }')
    assert len(atomic(name).mentions) == 1


def test_a_faulty_table_has_its_line(load, tmp_path):
    (tmp_path / "heads.tsv").write_text("dog\tanimal\ncat animal\n")
    with pytest.raises(AntecedeError, match=r"heads\.tsv:2: expected a key"):
        load('tables = ["."]')


def test_the_examples_in_the_docs_work(load):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/rules.md").read_text("utf-8"), re.S)
    sentences = "A/DET/2/det modem/NOUN/0/root/sg", "The/DET/2/det device/NOUN/0/root/sg"
    assert chains(load("".join(examples))(parsed(*sentences))) == [["A modem", "The device"]]
