from pathlib import Path

import pytest
from support import CONLLU, annotated

import antecede
from antecede import AntecedeError, Link
from antecede.schemes import shipped_names
from antecede.schemes.mapping import collapse, map_labels


def bridged(*labels, **attributes):
    document = annotated([[(0,), (1,)], [(2,)], [(3,)]])
    document.mentions[0].attributes = attributes
    document.links = [Link("bridging", document.mentions[2], [document.mentions[1]], list(labels))]
    return document


@pytest.mark.parametrize(
    ("label", "target", "expected"),
    [
        ("entity-meronomy", "pdt", ["WHOLE-PART"]),
        ("set-member", "grishina", ["set-membership/set-element"]),
        ("set-member", "polish", ["structural/aggregation"]),
        ("structural/aggregation/group", "arrau", ["set-membership"]),
        ("CONTRAST", "gumbridge", ["comparison-relative"]),
        ("part-whole", "corefud", ["part"]),
        ("entity-associative", "genitive", []),
    ],
)
def test_a_label_maps_to_the_same_or_a_broader_one(label, target, expected):
    document = bridged(label)
    lost = map_labels(document, antecede.load_scheme(target))
    assert (document.links[0].relations, lost.total()) == (expected, not expected)


def test_attributes_map_and_losses_are_counted():
    document = bridged(type="animal", infstat="giv:act", salience="s")
    assert map_labels(document, antecede.load_scheme("arrau")) == {"values of salience": 1}
    assert document.mentions[0].attributes == {"type": "animate", "reference": "old"}
    lost = map_labels(document, antecede.load_scheme("ontonotes"))
    assert (lost["singletons"], lost["bridging links"], len(document.mentions)) == (2, 1, 2)


@pytest.mark.parametrize("name", shipped_names())
def test_what_is_mapped_to_a_scheme_is_valid_in_it(tmp_path, name):
    (tmp_path / "a.conllu").write_text(CONLLU)
    (document,) = antecede.read(tmp_path / "a.conllu")
    map_labels(document, antecede.load_scheme(name))
    assert antecede.validate(document, name) == []


def test_a_hierarchy_collapses_to_any_depth():
    document = bridged("structural/aggregation/group", "structural/composition", "class")
    collapse(document, 2)
    assert document.links[0].relations == [
        "structural/aggregation",
        "structural/composition",
        "class",
    ]
    collapse(document, 1)
    assert document.links[0].relations == ["structural", "class"]
    assert antecede.validate(document, "polish") == []


def test_validate_gives_file_and_line(run):
    broken = CONLLU.replace("e1-person-1)", "e1-persn-1)(e9-person-1)").replace(
        "\t0\troot", "\t1\troot", 1
    )
    Path("a.conllu").write_text(broken.replace("e1<e4", "e7<e4"))
    code, out, _ = run("validate", "a.conllu", "--scheme", "gum")
    assert code == 1
    for fault in [
        "a.conllu:6: the tree of sentence market-1 of market has a cycle",
        "a.conllu:6: 'Ana' is a mention in two entities",
        "a.conllu:6: 'Ana': gum has no type 'persn' (did you mean 'person'?)",
        "a.conllu:16: the link e7<e4 names an entity with no mention",
        "a.conllu:16: the split link from 'They' has only one antecedent",
        "a.conllu:18: 'the roof … of slate': gum has no discontinuous mentions",
    ]:
        assert fault in out
    Path("a.conllu").write_text(CONLLU)
    assert run("validate", "a.conllu", "--scheme", "corefud")[:2] == (
        0,
        "0 faults in 1 documents\n",
    )


def test_users_schemes(run):
    Path("mine.toml").write_text(run("schemes", "arrau").out)
    assert antecede.load_scheme("mine.toml") == antecede.load_scheme("arrau")
    (fault,) = antecede.validate(bridged(reference="new", ref_type="phrase"), "mine.toml")
    assert "no ref_type where reference is 'new'" in fault.message
    Path("mine.toml").write_text('name = "x"\nsingeltons = true')
    with pytest.raises(AntecedeError, match=r"mine\.toml: .*singeltons"):
        antecede.load_scheme("mine.toml")
    with pytest.raises(AntecedeError, match="did you mean 'arrau'"):
        antecede.load_scheme("arau")


def test_an_imported_mmax2_scheme_has_dependent_attributes_and_a_hierarchy(corpora):
    scheme = antecede.load_scheme(
        corpora / "arrau-gnome-pear/Pear_Stories/MMAX/common/phrase_scheme.xml"
    )
    assert scheme.attributes["ref_type"].when == {"reference": ["old"]}
    assert (set(scheme.relations), "idiom" in scheme.non_referring) == (
        {"bridging", "split", "deixis"},
        True,
    )
    scheme = antecede.load_scheme(
        corpora / "de-ru-corefpro/corpus-bridging-de/scheme/primmark_scheme.xml"
    )
    assert "set-membership/set-subset" in scheme.relations["bridging"]


def test_convert_maps_and_reports(run):
    Path("a.conllu").write_text(CONLLU)
    code, out, err = run(
        "convert", "a.conllu", "--to", "conllu", "--scheme", "polish", "--depth", "1"
    )
    assert (code, "Bridge=e3<e5:structural|" in out) == (0, True)
    assert "the scheme polish leaves out: " in err
    assert "1 split links" in err
    assert "cannot write it" in run("convert", "a.conllu", "--to", "ace").err
    assert "name a folder" in run("convert", "a.conllu", "--to", "brat").err
