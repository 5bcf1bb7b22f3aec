"""What other tools write, and what they require of the files that we write."""

import re
from xml.etree import ElementTree

import pytest
from support import annotated, chains

import antecede
from antecede import AntecedeWarning, Document, Entity, Link
from antecede.formats import render
from antecede.formats.from_spans import split_words
from antecede.formats.names import named

UA_COLUMNS = "# global.columns = ID FORM IDENTITY DISCOURSE_DEIXIS\n# newdoc id = d\n"


def read_text(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    (document,) = antecede.read(tmp_path / name)
    return document


def render_text(document, format):
    return "".join(render([document], format))


def test_webanno_text_lines_escape_only_backslashes_and_control_characters(tmp_path):
    document = Document("Ana left; a_b [x] | * -> c\\d\tend")
    split_words(document)
    output = render_text(document, "webanno")
    assert "#Text=Ana left; a_b [x] | * -> c\\\\d\\tend\n" in output
    assert "\t8-9\t\\;\t" in output
    assert read_text(tmp_path, "a.tsv", output).text == document.text


def test_webanno_annotation_numbers_avoid_those_of_other_layers(tmp_path):
    rows = "1-1\t0-3\tAna\tPER[1]\t\n1-2\t4-7\tRey\tPER[1]\t\n1-3\t8-11\tran\t_\t\n"
    header = "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Name|value\n\n\n#Text=Ana Rey ran\n"
    document = read_text(tmp_path, "a.tsv", header + rows)
    document.annotate([Entity([document.mention([0, 1], attributes={"gender": "fem"})])])
    assert "\tAna\tPER[1]\t*[2]\tfem[2]\t" in render_text(document, "webanno")


def test_ua_deixis_to_a_group_of_segments_is_one_link(tmp_path):
    rows = (
        "1 Rain _ (EntityID=1-DD|MarkableID=d1|SemType=dn|ElementOf=3-DD\n2 fell _ )\n"
        "3 Wind _ (EntityID=2-DD|MarkableID=d2|SemType=dn|ElementOf=3-DD\n4 blew _ )\n"
        "5 That (EntityID=1|MarkableID=m1|SemType=dn) (EntityID=3-DD|MarkableID=m1|SemType=dn)\n"
    )
    (link,) = read_text(tmp_path, "a.ua", UA_COLUMNS + rows).links
    assert (link.kind, link.anaphor.text) == ("deixis", "That")
    assert [segment.text for segment in link.antecedents] == ["Rain fell", "Wind blew"]


def test_ua_anaphors_of_one_segment_are_one_entity(tmp_path):
    document = annotated([[(2,)], [(3,)]], 4)
    segment = document.mention([0, 1], form="segment")
    links = [Link("deixis", anaphor, [segment]) for anaphor in document.mentions]
    document.annotate(document.entities, [segment], links)
    output = render_text(document, "ua")
    labels = re.findall(r"EntityID=(\d+-DD)", output)
    assert (len(labels), len(set(labels))) == (3, 1)
    restored = read_text(tmp_path, "a.ua", output).links
    assert [link.antecedents[0].words for link in restored] == [(0, 1), (0, 1)]


@pytest.mark.parametrize("position", [2, 5])
def test_ua_min_counts_from_the_sentence_or_the_document(tmp_path, position):
    rows = f"1 a _\n2 b _\n3 c _\n\n1 the (EntityID=1|MarkableID=m|Min={position}\n2 dog )\n"
    assert read_text(tmp_path, "a.ua", UA_COLUMNS + rows).mentions[0].minimal == (4,)


def test_ua_min_outside_its_markable_is_reported(tmp_path):
    with pytest.warns(AntecedeWarning, match="a.ua:3: Min lies outside 1 "):
        read_text(tmp_path, "a.ua", UA_COLUMNS + "1 a (EntityID=1|MarkableID=m|Min=9)\n")


def make_conllu(*labels):
    rows = (f"{i}\tw{i}{'\t_' * 7}\tEntity=({label}-time-1)\n" for i, label in enumerate(labels, 1))
    return f"# newdoc id = d\n# global.Entity = eid-etype-head-other\n{''.join(rows)}\n"


def test_ancora_singletons_that_share_an_id_stay_apart(tmp_path):
    content = make_conllu("NOCOREF:Spec.date", "e1", "NOCOREF:Spec.date", "e1")
    document = read_text(tmp_path, "a.conllu", content)
    assert (len(document.entities), chains(document)) == (3, [["w2", "w4"]])
    assert render_text(document, "conllu") == content

    first, chain, second = document.entities
    document.annotate([Entity(first.mentions + second.mentions, first.label), chain])
    restored = read_text(tmp_path, "b.conllu", render_text(document, "conllu"))
    assert chains(restored) == [["w1", "w3"], ["w2", "w4"]]


def test_semeval_falls_back_to_the_predicted_columns(tmp_path):
    rows = [
        "1 Dogs _ dog _ NNS _ n=p _ 2 _ SBJ _ _ _ _ (1)",
        "2 ran run RUN VBD VBN _ _ 0 1 ROOT OBJ _ _ _ _ _",
    ]
    content = "\n".join(["#begin document d", *rows, "", "#end document d\n"])
    words = read_text(tmp_path, "a.txt", content).words
    assert (words[0].lemma, words[0].xpos, words[0].feats) == ("dog", "NNS", "n=p")
    assert (words[0].head, words[0].deprel) == (1, "SBJ")
    assert (words[1].lemma, words[1].xpos, words[1].deprel) == ("run", "VBD", "ROOT")


def read_mmax2(directory, levels):
    """`levels` maps a level's name and its file's infix to each markable's attributes."""
    words = "".join(f'<word id="word_{i}">w{i}</word>' for i in (1, 2, 3))
    (directory / "words.xml").write_text(f"<words>{words}</words>")
    listed = "".join(f'<level name="{name}">$_{infix}_level.xml</level>' for name, infix in levels)
    (directory / "common_paths.xml").write_text(f"<common_paths>{listed}</common_paths>")
    for (_, infix), markables in levels.items():
        items = (f'<markable id="markable_{i}" {item}/>' for i, item in enumerate(markables))
        (directory / f"a_{infix}_level.xml").write_text(f"<markables>{''.join(items)}</markables>")
    return read_text(directory, "a.mmax", "<mmax_project><words>words.xml</words></mmax_project>")


@pytest.mark.parametrize("infix", ["sentence", "sentences"])
def test_mmax2_sentence_level_is_read_once_and_other_levels_are_no_entities(tmp_path, infix):
    levels = {
        ("sentences", infix): ['span="word_1..word_2"', 'span="word_3"'],
        ("chunks", "chunks"): ['span="word_1"', 'span="word_2" head="markable_0"'],
    }
    document = read_mmax2(tmp_path, levels)
    assert [(s.start, s.end) for s in document.sentences] == [(0, 2), (2, 3)]
    assert list(document.extra["mmax2"]["levels"]) == ["sentences", "chunks"]
    assert document.mentions == []


@pytest.mark.parametrize(("value", "expected"), [("part-whole", ["part-whole"]), ("none", [])])
def test_mmax2_sample_scheme_labels_a_bridge(tmp_path, value, expected):
    anaphor = f'span="word_3" bridging_antecedent="markable_0" ante_sub_bridging="{value}"'
    document = read_mmax2(tmp_path, {("coref", "coref"): ['span="word_1"', anaphor]})
    assert [link.relations for link in document.links] == [expected]
    antecede.write(document, tmp_path / "out", "mmax2")
    assert (
        f'ante_sub_bridging="{value}"' in (tmp_path / "out/Markables/a_coref_level.xml").read_text()
    )


def test_mmax2_export_has_what_the_tool_loads(tmp_path):
    antecede.write(annotated([[(0,), (1,)]]), tmp_path, "mmax2")
    stylesheet = (tmp_path / "Styles/generic_nongui_style.xsl").read_text()
    assert "registerDiscourseElement" in stylesheet
    assert ElementTree.fromstring(stylesheet).tag.endswith("stylesheet")
    for level in "coref", "sentence":
        markables = ElementTree.parse(tmp_path / f"Markables/text_{level}_level.xml").getroot()
        assert {markable.get("mmax_level") for markable in markables} == {level}


def test_brat_records_are_single_lines_and_its_configuration_parses(tmp_path):
    document = Document("Ana\u2028Rey")
    split_words(document)
    document.annotate([Entity([document.mention([0, 1], attributes={"note": "a,b|c"})])])
    antecede.write(document, tmp_path, "brat")
    assert (tmp_path / "text.ann").read_text().splitlines()[0] == "T1\tMarkable 0 3;4 7\tAna Rey"
    assert "note\tArg:<ENTITY>, Value:a_b_c\n" in (tmp_path / "annotation.conf").read_text()


def test_file_names_are_distinct_on_windows_and_macos():
    ids = ["Aux", "a" * 149 + ".b", "가", "\u1100\u1161", "Straße", "STRASSE"]
    names = [name for name, _ in named(Document("", id) for id in ids)]
    assert names == ["_Aux", "a" * 149, "가", "\u1100\u1161-2", "Straße", "STRASSE-2"]


def test_ace_offsets_survive_windows_line_ends(tmp_path):
    (tmp_path / "a.sgm").write_bytes(b"<DOC>\r\n\r\nAna left.</DOC>")
    extent = '<extent><charseq START="2" END="4">Ana</charseq></extent>'
    entity = f"<entity><entity_mention>{extent}</entity_mention></entity>"
    content = f"<source_file><document>{entity}</document></source_file>"
    assert [m.text for m in read_text(tmp_path, "a.apf.xml", content).mentions] == ["Ana"]


@pytest.mark.parametrize("format", ["brat", "webanno"])
def test_deixis_to_two_segments_reads_back_as_one_link(tmp_path, format):
    document = annotated([[(4,)]], 5)
    segments = [document.mention(words, form="segment") for words in ([0, 1], [2, 3])]
    document.annotate(document.entities, segments, [Link("deixis", document.mentions[0], segments)])
    antecede.write(document, tmp_path, format)
    (link,) = antecede.read(tmp_path)[0].links
    assert [segment.words for segment in link.antecedents] == [(0, 1), (2, 3)]
