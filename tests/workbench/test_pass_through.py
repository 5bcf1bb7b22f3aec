"""Columns that antecede does not interpret must survive word and sentence edits."""

import pytest

import antecede
from antecede.formats import render

CONLL2012 = (
    """\
#begin document (d); part 000
d 0 0 Ana NNP (TOP(S(NP*) - - - - (PERSON) (0)
d 0 1 saw VBD (VP* see 01 - - * -
d 0 2 New NNP (NP(NML* - - - - (GPE* (1
d 0 3 York NNP *)))) - - - - *) 1)

d 0 0 Newhaven NNP (TOP(S(NP*) - - - - (GPE) -
d 0 1 waited VBD (VP*))) wait 01 - - * -

#end document
""".replace(" ", "\t")
    .replace("#begin\tdocument\t(d);\tpart\t", "#begin document (d); part ")
    .replace("#end\t", "#end ")
)

UA = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC IDENTITY BRIDGING \
DISCOURSE_DEIXIS REFERENCE NOM_SEM
# newdoc id = d
# sent_id = s1
1 Ana _ _ _ _ 2 nsubj _ _ (EntityID=1|MarkableID=m1) _ _ _ person
2 saw _ _ _ _ 0 root _ _ _ _ _ _ _
3 New _ _ _ _ 4 amod _ _ _ _ _ _ city
4 York _ _ _ _ 2 obj _ _ _ _ _ _ city

# sent_id = s2
5 Newhaven _ _ _ _ 6 nsubj _ _ _ _ _ _ town
6 waited _ _ _ _ 0 root _ _ _ _ _ _ _

"""

WEBANNO = """\
#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_RL=de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency|DependencyType|\
BT_de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS


#Text=Ana saw New York
1-1\t0-3\tAna\tNNP\tnsubj\t1-2\t
1-2\t4-7\tsaw\tVBD\t_\t_\t
1-3\t8-11\tNew\tNNP[1]\t_\t_\t
1-4\t12-16\tYork\tNNP[1]\t_\t_\t

#Text=Newhaven waited
2-1\t17-25\tNewhaven\tNNP\tnsubj\t2-2\t
2-2\t26-32\twaited\tVBD\t_\t_\t
"""


@pytest.fixture
def load_project(create_project, tmp_path):
    def load_project(content, format):
        (path := tmp_path / "source").write_text(content)
        return create_project(antecede.read(path, format), "antecede")[0]

    return load_project


def edit_words(client):
    client.apply_edit("join_words", position=client.find_intervals("New")[0][0])
    client.apply_edit(
        "split_word", position=client.find_intervals("Newhaven")[0][0], parts=["New haven"]
    )


def render_rows(client, format, columns):
    lines = "".join(render([client.document], format)).splitlines()
    rows = [line.split("\t") for line in lines if line and line[0] != "#"]
    return [" ".join(row[column] for column in columns) for row in rows]


def test_conll2012_brackets_stay_balanced(load_project):
    edit_words(ana := load_project(CONLL2012, "conll2012"))
    assert render_rows(ana, "conll2012", [2, 3, 5, 6, 10, 11]) == [
        "0 Ana (TOP(S(NP*) - (PERSON) (0)",
        "1 saw (VP* see * -",
        "2 New_York (NP(NML*)))) - (GPE*) (1)",
        "0 New (TOP(S(NP* - (GPE* -",
        "1 haven *) - *) -",
        "2 waited (VP*))) wait * -",
    ]


def test_ua_ids_and_heads_are_renumbered(load_project):
    edit_words(ana := load_project(UA, "ua"))
    ana.apply_edit("toggle_sentence_break", position=ana.find_intervals("waited")[0][0])
    assert render_rows(ana, "ua", [0, 1, 6, 14]) == [
        "1 Ana 2 person",
        "2 saw 0 _",
        "3 New_York 2 city",
        "4 New 0 town",
        "5 haven 4 town",
        "6 waited 0 _",
    ]


def test_ua_columns_survive_a_new_zero(load_project):
    ana = load_project(UA, "ua")
    ana.apply_edit("create_mention", at=ana.find_intervals("waited"), form="zero")
    assert render_rows(ana, "ua", [0, 6, 14])[-3:] == ["5 6 town", "5.1 _ _", "6 0 _"]


def test_webanno_relations_follow_their_tokens(load_project):
    edit_words(ana := load_project(WEBANNO, "webanno"))
    rows = render_rows(ana, "webanno", range(6))
    assert rows[2:] == [
        "1-3 8-16 New York NNP[1] _ _",
        "2-1 17-20 New NNP nsubj 2-3",
        "2-2 20-25 haven _ _ _",
        "2-3 26-32 waited VBD _ _",
    ]
