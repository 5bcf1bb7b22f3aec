"""Formats whose samples are written here, from their specifications."""

import json
from importlib import metadata
from types import SimpleNamespace

import pytest
from support import chains

import antecede
from antecede import AntecedeError, AntecedeWarning
from antecede.formats import Format, registry, render


def read(folder, files, **options):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return antecede.read(folder / next(iter(files)), **options)


MUC = """<DOC>
<DOCNO> 891102-0001 </DOCNO>
<TXT>
<COREF ID="1" MIN="firm">The big firm</COREF> &amp; <COREF ID="2" TYPE="IDENT" REF="1">its</COREF>
bank, <COREF ID="3" TYPE="IDENT" REF="2" MIN="seller|one" STATUS="OPT">a seller</COREF>.
</TXT>
</DOC>
"""


def test_muc(tmp_path):
    first, second = read(tmp_path, {"a.sgm": MUC + MUC})
    assert (first.id, chains(second)) == ("891102-0001", [["The big firm", "its", "a seller"]])
    assert [first.words[m.head].form for m in first.mentions] == ["firm", "its", "seller"]
    assert "".join(render([first, second], "muc")) == MUC + MUC
    lacking = MUC.replace(
        '<COREF ID="3" TYPE="IDENT" REF="2" MIN="seller|one" STATUS="OPT">a seller</COREF>',
        "a seller",
    )
    shorter = lacking.replace('<COREF ID="1" MIN="firm">The big ', 'The <COREF ID="1">big ')
    assert antecede.score(first, read(tmp_path, {"b.sgm": shorter}), "min").conll == 100
    with pytest.warns(AntecedeWarning, match=r"a.sgm:5: REF=9 names no markable"):
        read(tmp_path, {"a.sgm": MUC.replace('REF="2"', 'REF="9"')})
    with pytest.raises(AntecedeError, match=r"a.sgm:5: this <COREF> is never closed"):
        read(tmp_path, {"a.sgm": MUC.replace("seller</COREF>", "seller")})


def test_ace(tmp_path):
    def mention(kind, start, end, head):
        extent = f'<extent><charseq START="{start}" END="{end}"/></extent>'
        head = f'<head><charseq START="{head}" END="{end}"/></head>'
        return f'<entity_mention ID="1-{start}" TYPE="{kind}">{extent}{head}</entity_mention>'

    apf = (
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n'
        '<source_file URI="a.sgm"><document DOCID="NYT1"><entity ID="E1" TYPE="PER">'
        f"{mention('NOM', 1, 9, 5)}{mention('PRO', 16, 18, 16)}</entity></document></source_file>"
    )
    (document,) = read(
        tmp_path, {"a.apf.xml": apf, "a.sgm": "<DOC>\n<TEXT>The mayor said she won.</TEXT></DOC>"}
    )
    assert (document.id, chains(document)) == ("NYT1", [["The mayor", "she"]])
    assert document.mentions[0].attributes == {"type": "PER", "mention_type": "NOM"}
    assert document.mentions[0].head_span == (5, 10)
    assert len(antecede.read(tmp_path)) == 1


def test_mate(tmp_path):
    def link(anaphor, kind, anchor):
        inner = f'<coref:anchor href="c.xml#id({anchor})"/>'
        return f'<coref:link href="c.xml#id({anaphor})" type="{kind}">{inner}</coref:link>'

    text = (
        '<?xml version="1.0" encoding="ISO-8859-1"?><dialogue>Tengo <coref:de ID="de_1">un libro'
        '</coref:de> para <coref:de ID="de_2">Eva</coref:de>. <coref:seg ID="seg_3">Dáselo'
        '</coref:seg> sin <coref:de ID="de_4">la tapa</coref:de>. <coref:seg ID="seg_5" '
        'type="action">Ve ya</coref:seg>. Haré <coref:de ID="de_6">eso</coref:de>.'
        + link("seg_3", "obj-ident", "de_1")
        + link("seg_3", "iobj-ident", "de_2")
        + link("de_4", "part", "de_1")
        + link("de_6", "ident", "seg_5")
        + "</dialogue>"
    )
    (document,) = read(tmp_path, {"a.xml": text.encode("latin-1")})
    assert chains(document) == [["un libro", "Dáselo"], ["Eva", "Dáselo"]]
    assert [m.form for m in document.mentions if m.text == "Dáselo"] == ["clitic", "clitic"]
    assert [
        (x.kind, x.anaphor.text, x.antecedents[0].text, x.relations) for x in document.links
    ] == [
        ("bridging", "la tapa", "un libro", ["part"]),
        ("deixis", "eso", "Ve ya", []),
    ]


def test_mate_stand_off(tmp_path):
    words = " ".join(
        f'<w id="w{n}">{word}</w>' for n, word in enumerate(["The", "dog", "saw", "itself"])
    )
    coref = (
        '<c><coref:de id="de_1" href="w.xml#id(w0)..id(w1)"/>'
        '<coref:de id="de_2" href="w.xml#id(w3)"/>'
        '<coref:link href="#id(de_2)" type="ident">'
        '<coref:anchor href="#id(de_1)"/></coref:link></c>'
    )
    (document,) = read(tmp_path, {"c.xml": coref, "w.xml": f"<s>{words}</s>"})
    assert chains(document) == [["The dog", "itself"]]


def test_semeval(tmp_path):
    rows = [
        ("Eva", 2, "suj", "(1)"),
        ("ama", 0, "sentence", "_"),
        ("su", 4, "spec", "(2|(1)"),
        ("casa", 2, "cd", "2)"),
    ]
    lines = [
        "\t".join(
            [str(n), form, form.lower(), "_", "n", *"___", str(head), "_", label, *"_____", chain]
        )
        for n, (form, head, label, chain) in enumerate(rows, 1)
    ]
    text = "\n".join(["#begin document CESS-1.xml", *lines, "", "#end document CESS-1.xml"])
    (document,) = read(tmp_path, {"a.txt": text})
    assert (document.id, chains(document)) == ("CESS-1.xml", [["Eva", "su"]])
    assert [(w.lemma, w.head, w.deprel) for w in document.words[2:]] == [
        ("su", 3, "spec"),
        ("casa", 1, "cd"),
    ]
    assert document.mentions[1].head == 3


def test_rucoco(tmp_path):
    record = {
        "entities": [[[0, 4]], [[6, 11]], [[13, 16]]],
        "includes": [[], [], [0, 1]],
        "text": "Анна и Иван. Они",
    }
    record["entities"][1] = [[6, 11]]  # it starts in white space, and is snapped to the word
    (document,) = read(tmp_path, {"a.json": json.dumps(record)})
    (link,) = document.links
    assert (link.kind, link.anaphor.text, [m.text for m in link.antecedents]) == (
        "split",
        "Они",
        ["Анна", "Иван"],
    )


def test_gap_is_scored_on_a_resolved_text(tmp_path):
    header = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref".replace(
        " ", "\t"
    )
    row = 'd-1\t"Ana Ruiz told Eva that she won.\tshe\t24\tRuiz\t5\tTRUE\tEva\t15\tFALSE'
    (key,) = read(tmp_path, {"a.tsv": f"{header}\n{row}\n"})
    assert chains(key) == [["Ruiz", "she"]]
    response = antecede.Document(key.text, key.id, words=key.words)
    for name, expected in (range(1, 3), 100), ([4], 0):
        response.annotate(
            [antecede.Entity([response.mention(name, name[-1]), response.mention([6])])]
        )
        assert antecede.score(key, response)["gap:feminine"].f1 == expected


def test_gap_as_a_spreadsheet_saves_it(tmp_path):
    header = "text;id;pronoun;pronoun-offset;a;a-offset;a-coref;b;b-offset;b-coref"
    row = '"Ana met Eva; she left.";d-1;she;13;Ana;0;TRUE;Eva;8;FALSE'
    (key,) = read(tmp_path, {"a.csv": f"{header}\r\n{row}\r\n"})
    assert (key.id, chains(key)) == ("d-1", [["Ana", "she"]])


def test_a_systems_predictions_are_read_in_place_of_its_gold_clusters(tmp_path):
    record = {
        "doc_key": "nw/1",
        "sentences": [["A", "b"], ["c"]],
        "clusters": [],
        "predicted_clusters": [[[0, 1], [2, 2]]],
        "x": 1,
    }
    (document,) = read(tmp_path, {"a.jsonl": json.dumps(record)})
    assert chains(document) == [["A b", "c"]]
    assert json.loads("".join(render([document], "clusters"))).items() >= record.items()


def test_a_web_page_keeps_headings_and_paragraphs(tmp_path):
    first = (
        "Ana Ruiz opened a bakery in the old town last spring, and <b>she</b> runs it alone. " * 3
    )
    second = "Her bread sells out by noon on most days of the week, the neighbours say. " * 3
    page = (
        "<!DOCTYPE html><html><head><title>News</title><script>var x;</script></head><body>"
        f'<nav><a href="/">Home</a></nav><article><h1>A bakery</h1><p>{first}</p><h2>Sales</h2>'
        f"<p>{second}</p></article><footer>Cookies</footer></body></html>"
    )
    (document,) = read(tmp_path, {"a.html": page})
    plain = first.replace("<b>", "").replace("</b>", "").strip()
    assert document.text.split("\n\n") == ["A bakery", plain, "Sales", second.strip()]


@pytest.mark.parametrize(
    ("start", "inside", "message"),
    [
        ('<!DOCTYPE d [<!ENTITY x SYSTEM "secret.txt">]>', "&x;", "entities are not read"),
        ('<!DOCTYPE d SYSTEM "secret.txt">', "&x;", "&x; is not defined"),
        ("", "<p>" * 300, "--max-depth"),
        ("", "<", r"a.xml:1: faulty XML"),
    ],
)
def test_xml_loads_nothing_else(tmp_path, start, inside, message):
    files = {"a.xml": f'{start}<d><de ID="1">{inside}</de></d>', "secret.txt": '<!ENTITY x "leak">'}
    with pytest.raises(AntecedeError, match=message):
        read(tmp_path, files, format="mate")


def test_a_plug_in_adds_a_format(tmp_path, monkeypatch):
    (tmp_path / "shout.py").write_text(
        "from antecede import Document\ndef read(s):\n    yield Document(s.text()[6:].lower())\n"
    )
    point = SimpleNamespace(name="shout", load=lambda: Format("shout", looks_like="SHOUT "))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(
        metadata, "entry_points", lambda group: [point] * (group == "antecede.formats")
    )
    monkeypatch.setattr(registry, "FORMATS", dict(registry.FORMATS))
    registry._load_plugins.cache_clear()
    assert read(tmp_path, {"a.txt": "SHOUT HELLO"})[0].text == "hello"
