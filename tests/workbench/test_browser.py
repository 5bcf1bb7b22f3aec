"""The pages in Chromium. The first tests run the command; the rest serve a prepared store."""

import shutil
import subprocess
import sys
import zipfile

import pytest
from support import chains, wait_until

import antecede
from antecede import Document, Entity, Link, Quotation
from antecede.formats import render
from antecede.languages import language_codes
from antecede.workbench.project import team, training_runs
from antecede.workbench.project.retraining import Retrainer, plan_run

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=alert(1)>"
SENTENCES = [
    "Ana and Eva bought a house .",
    "Ana called her bank .",
    "Eva thanked her friend .",
    "They showed her the roof .",
]


def create_story(name="story"):
    """A model's output, which is wrong in that the last *her* is a singleton."""
    document = Document.from_words(map(str.split, SENTENCES), id=name)
    document.language = "en"

    def create_entity(*spans, confidence=0.9):
        values = {"person": "per3"}
        return Entity(
            [document.mention(s, confidence=confidence, attributes=dict(values)) for s in spans]
        )

    entities = [create_entity([0], [7], [9]), create_entity([2], [12], [14])]
    entities += [create_entity(span) for span in ([4, 5], [20, 21], [9, 10], [17])]
    entities.append(create_entity([19], confidence=0.3))
    house, roof = entities[2].mentions[0], entities[3].mentions[0]
    document.annotate(entities, [], [Link("bridging", roof, [house], ["other"], 0.6)])
    return document


class Tab:
    def __init__(self, context, url, document_id=1):
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(url)
        if document_id:
            self.open_document(document_id)

    def open_document(self, document_id=1):
        self.page.locator(f"a[href='#/{document_id}']").click()
        self.page.locator(".text:focus").wait_for()

    def open_overview(self):
        self.page.locator("header a").click()

    def wait_until_idle(self):
        self.page.locator(".editor:not([aria-busy=true]), dialog").last.wait_for()
        assert not self.errors

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait_until_idle()

    def find_word(self, text, index=0):
        return self.page.locator(f".w:text-is('{text}')").nth(index)

    def find_button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click_word(self, text, index=0):
        self.find_word(text, index).click()
        self.wait_until_idle()

    def drag_pointer(self, source, target):
        source.hover()
        self.page.mouse.down()
        target.hover()
        self.page.mouse.up()
        self.wait_until_idle()

    def select_option(self, name, value):
        self.page.locator(f"select[name='{name}']:visible").select_option(value)
        self.wait_until_idle()

    def submit_dialog(self, text):
        self.page.locator("dialog input").fill(text)
        self.page.keyboard.press("Enter")
        self.page.locator(".editor:not([aria-busy=true]), .overview").wait_for()

    def expect_text(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def download_file(self, button, path):
        with self.page.expect_download() as download:
            self.find_button(button).click()
        download.value.save_as(path)

    def export_layer(self, format, path):
        self.open_overview()
        self.page.get_by_label("Format", exact=True).select_option(format)
        self.download_file("Download", path)


@pytest.fixture
def context(browser):
    """All tabs of a test share one browser profile, as on one person's computer."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)
    yield context
    context.close()


def test_two_annotators_and_an_adjudicator_on_a_pear_story(
    corpora, context, start_server, tmp_path
):
    def list_other_stories(_, names):
        return [name for name in names if name.startswith("pear_") and "E01" not in name]

    directory = tmp_path / "pear"
    shutil.copytree(
        corpora / "arrau-gnome-pear/Pear_Stories/MMAX", directory, ignore=list_other_stories
    )
    files = {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}
    (source,) = antecede.read(directory)
    server = start_server(directory, "--annotator", "ana", "--annotator", "omar")

    ana = Tab(context, server.links["ana"])
    ana.click_word("ladder")
    ana.press_keys("e", "e")  # the mention ends two words earlier
    ana.click_word("scene")
    ana.press_keys("f")
    ana.select_option("type", "plan")
    ana.click_word("pear")
    ana.press_keys("b")
    ana.click_word("tree")
    ana.submit_dialog("part")
    ana.click_word("Okay")
    ana.press_keys("t")
    ana.submit_dialog("O kay")

    omar = Tab(context, server.links["omar"])
    expect(omar.find_word("kay")).to_be_visible()
    omar.press_keys("/", *"adder", "Enter", "Escape", " ")
    expect(omar.page.locator(".summary h2")).to_have_text("a ladder coming out o of the tree")
    omar.click_word("him")
    omar.press_keys("Delete", "Control+z", "x")

    gold = Tab(context, server.links["adjudicator"])
    gold.page.get_by_text("agreed mentions").click()
    gold.wait_until_idle()
    fields = []
    while gold.page.locator(".disagreement").count():
        fields.append(gold.page.locator(".disagreement h3").text_content())
        answer = gold.page.locator(".disagreement button:has(.note:text('ana')) kbd")
        gold.press_keys(answer.text_content())
    assert {"Mention", "Semantic type", "Antecedent", "Bridging"} <= set(fields)
    gold.export_layer("mmax2", tmp_path / "gold.zip")
    expect(gold.page.locator(".tile").first).to_contain_text("99.7")

    zipfile.ZipFile(tmp_path / "gold.zip").extractall(tmp_path / "gold")
    (result,) = antecede.read(tmp_path / "gold")
    assert len(result.words) == len(source.words) + 1
    assert len(result.mentions) == len(source.mentions)
    assert next(m for m in result.mentions if "scene" in m.text).attributes["type"] == "plan"
    shortened = {"a ladder coming out o of the tree": "a ladder coming out o of"}
    assert chains(result) == [[shortened.get(m, m) for m in chain] for chain in chains(source)]
    assert ["part-of"] in [link.relations for link in result.links if link.anaphor.text == "a pear"]
    assert len(result.extra["mmax2"]["levels"]["pos"]) == len(source.words)
    assert files == {path: path.read_bytes() for path in files}


def test_italian_text_with_a_zero_and_clitics(context, start_server, tmp_path):
    text = f"😀 தமிழ் {MARKUP}\nIo ho un libro e Marco lo vuole.\nDice sempre: dammelo!"
    (tmp_path / "libro.txt").write_text(text, "utf-8")
    server = start_server(tmp_path, "--suggest", "none", "--lang", "it", "--scheme", "arrau")
    rita = Tab(context, server.links["annotator"])
    expect(rita.page.locator(".text p").first).to_have_text(text.split("\n")[0])
    rita.drag_pointer(rita.find_word("un"), rita.find_word("libro"))
    rita.press_keys("m", "ArrowRight", "ArrowRight", "m")  # Marco
    rita.click_word("Dice")
    rita.press_keys("z", "a", "Enter")
    rita.click_word("me")
    rita.press_keys("m", "a", "Enter", "ArrowRight", "m", "a")
    rita.click_word("libro")
    rita.press_keys(";")
    rita.page.keyboard.insert_text(MARKUP)
    rita.press_keys("Escape")
    rita.page.get_by_label("Finished").click()
    rita.wait_until_idle()
    assert not rita.page.locator(".editor img").count()

    (document,) = antecede.read(tmp_path)
    assert document.text == text
    assert [
        [(m.form, document.words[m.head].form) for m in e.mentions] for e in document.entities
    ] == [
        [("nominal", "un"), ("clitic", "lo")],
        [("nominal", "Marco"), ("zero", "_"), ("clitic", "me")],
    ]
    assert chains(document) == [["un libro", "dammelo"], ["Marco", "Dice", "dammelo"]]
    assert document.mentions[-1].attributes == {"reference": "old", "comment": MARKUP}
    rita.export_layer("conllu", tmp_path / "libro.conllu")
    assert chains(antecede.read(tmp_path / "libro.conllu")[0]) == chains(document)


def test_conflict_and_lost_connection_are_reported(context, start_server, tmp_path):
    (tmp_path / "a.txt").write_text("Ana met Omar and Eva.")
    server = start_server(tmp_path, "--suggest", "none", "--lang", "en")
    context.route("**/revisions", lambda route: None)  # so that an edit notices before a poll does
    first, second = (Tab(context, server.links["annotator"]) for _ in range(2))
    first.press_keys("m")
    second.click_word("Omar")
    second.press_keys("m")
    second.expect_text("#banner", "Your last edit was not saved")
    expect(second.page.locator(".text .m")).to_have_text(["Ana"])
    second.page.close()

    first.click_word("Eva")
    server.stop(kill=True)
    first.page.keyboard.press("m")
    first.expect_text("#banner", "Your last edit is not saved yet")
    server.start()
    expect(first.page.locator(".text .m")).to_have_text(["Ana", "Eva"])
    expect(first.page.locator("#banner")).to_be_hidden()
    context.unroute("**/revisions")
    server.stop()
    first.expect_text("#banner", "Connection lost. All your edits are saved.")


def test_correct_filter_confirm_and_finish(context, create_project, serve_store):
    ana, *_ = create_project(create_story(), "antecede")
    tab = Tab(context, serve_store(ana.store)("ana"))
    page = tab.page
    hues = page.locator(".text .chain").evaluate_all(
        "all => all.map(e => +e.style.getPropertyValue('--h'))"
    )
    assert abs(hues[0] - hues[1]) > 50
    expect(page.locator(".arrows g")).to_have_count(0)
    page.get_by_label("Bridging").check()
    expect(page.locator(".arrows g[data-kind=bridging]")).to_have_count(1)
    page.get_by_label("Bridging").uncheck()

    tab.click_word("her", 2)
    assert page.locator("footer button").count() <= 7
    assert page.locator(".inspector select:visible").count() == 1
    tab.expect_text(".attributes summary", "third person")
    tab.drag_pointer(tab.find_word("her", 2), tab.find_word("Eva", 1))
    assert chains(ana.document) == [["Eva", "her"]]
    tab.find_button("Move to entity…").click()
    tab.submit_dialog("They")
    assert chains(ana.document) == [["They", "her"]]
    tab.drag_pointer(tab.find_word("her", 2), page.locator("[data-entity]", has_text="Ana").first)
    tab.press_keys(*["Control+z"] * 3)
    assert not ana.document.mentions

    page.locator(".confirm-rest").first.click()
    tab.wait_until_idle()
    assert [*map(str, ana.document.mentions)] == ["Ana", "Eva", "a house"]
    page.get_by_label("Confidence").select_option(label="At least 80%")
    tab.find_button("Confirm the rest of the document").click()
    tab.expect_text("#toast", "2 hidden by the filter stay open")
    page.get_by_label("Finished").click()
    tab.expect_text("dialog", "2 suggestions are not confirmed")
    tab.find_button("Leave them out").click()
    tab.wait_until_idle()
    assert (len(ana.document.mentions), ana.document.links) == (10, [])
    tab.open_overview()
    tab.expect_text(".documents", "2 left out")
    tab.open_document()
    for _ in range(2):
        page.get_by_label("Finished").click()
        tab.wait_until_idle()
    tab.find_button("Accept them and finish").click()
    tab.wait_until_idle()
    assert (len(ana.document.mentions), len(ana.document.links)) == (11, 1)

    page.set_viewport_size({"width": 768, "height": 1024})
    assert page.evaluate("document.documentElement.scrollWidth") == 768
    assert page.locator("main").bounding_box()["width"] > 480


def test_quotation_shows_its_speaker_who_can_be_corrected(context, create_project, serve_store):
    document = create_story()
    start = document.text.index("Eva thanked")
    document.quotations = [Quotation(document, start, start + 11, document.mentions[0], None, 0.6)]
    ana, *_ = create_project(document, "antecede")
    tab = Tab(context, serve_store(ana.store)("ana"))
    expect(tab.page.locator(".quoted")).to_have_text(["Eva", "thanked"])
    tab.page.locator(".speaker-label[data-name=Ana]").click()
    tab.submit_dialog("They")
    expect(tab.page.locator(".speaker-label:not(.suggested)")).to_have_attribute(
        "data-name", "They"
    )
    assert [(q.text, q.speaker.name) for q in ana.document.quotations] == [("Eva thanked", "They")]


def test_mistaken_edits_are_rejected_or_reversible(context, create_project, serve_store):
    ana, *_ = create_project(create_story(), "antecede")
    ana.apply_edit("set_finished", finished=True, accept_suggestions=True)
    expected = [*render([ana.document], "json")]
    tab = Tab(context, serve_store(ana.store)("ana"))
    for word, index, loss in ("Ana", 1, "its chain"), ("roof", 0, "1 link"):
        tab.click_word(word, index)
        tab.select_option("non-referring", "idiom")
        tab.expect_text("#toast", f"The mention lost {loss}")
        tab.select_option("non-referring", "")
    tab.click_word("bank")
    tab.press_keys("e")
    tab.expect_text("#toast", "Another mention has exactly these words")
    tab.click_word("They")
    tab.press_keys("s")
    tab.click_word("and")
    tab.expect_text("#toast", "“and” is not a mention")
    tab.press_keys("Escape")
    assert [*render([ana.document], "json")] == expected

    revision = ana.layer.revision
    tab.find_button("Delete").dblclick()
    tab.wait_until_idle()
    assert ana.layer.revision == revision + 1
    expect(tab.page.locator("#banner")).to_be_hidden()


def test_typed_text_survives_reload_navigation_and_outage(context, create_project, serve_store):
    ana, *_ = create_project(create_story(), "arrau")
    tab = Tab(context, serve_store(ana.store)("ana"))
    page, comment = tab.page, tab.page.locator("textarea")

    def wait_for_comments(*expected):
        wait_until(
            lambda: (
                page.wait_for_timeout(20)
                or tuple(m.attributes.get("comment") for m in ana.document.mentions) == expected
            ),
            30,
        )

    tab.click_word("Ana")
    comment.fill("reloaded")
    page.reload()
    wait_for_comments("reloaded")
    tab.click_word("Eva")
    comment.fill("went back")
    page.go_back()
    wait_for_comments("reloaded", "went back")

    tab.open_document()
    tab.click_word("house")
    context.set_offline(True)
    tab.expect_text("#banner", "Connection lost")
    comment.fill("offline")
    expect(page.locator(".save-state")).to_have_text("Not saved yet")
    context.set_offline(False)
    wait_for_comments("reloaded", "went back", "offline")
    expect(page.locator(".save-state")).to_have_text("Saved")


def test_adjudication(context, create_project, serve_store):
    ana, omar, gold = create_project(create_story(), "antecede")
    for client, name in (ana, "Ana"), (omar, "Eva"):
        her = next(key for key, row in client.layer.rows.items() if row.confidence == 0.3)
        client.apply_edit("move_mention", mention=her, target=client.find_key(name))
        client.apply_edit("set_finished", finished=True, accept_suggestions=True)
    omar.apply_edit("set_attribute", mention=omar.find_key("the roof"), name="type", value="place")
    for phrase in "Ana", "Eva":
        ana.apply_edit(
            "set_attribute", mention=ana.find_key(phrase), name="comment", value=f"{phrase}?"
        )
    tab = Tab(context, serve_store(ana.store)("gold"))
    tab.page.get_by_text("agreed mentions").click()
    answers = tab.page.locator(".disagreement button")
    expect(answers.nth(0)).to_contain_text("“her”anaEntity: AnaSentence 2: Ana called her bank")
    expect(answers.nth(1)).to_contain_text("“her”omarEntity: EvaSentence 3: Eva thanked her friend")
    answers.first.dblclick(delay=100)
    tab.wait_until_idle()
    assert [item["field"] for item in gold.list_disagreements()] == ["type"]
    tab.press_keys("Control+z")
    tab.expect_text(".disagreement h3", "Antecedent")
    answers.first.evaluate("button => { button.click(); button.click(); }")
    tab.wait_until_idle()
    assert len(gold.list_disagreements()) == 1

    tab.click_word("They")
    tab.press_keys("Delete", "Shift+A")
    assert "They" not in map(str, gold.document.mentions)
    expect(tab.page.get_by_text("agreed mention")).to_have_count(0)

    tab.click_word("Eva")
    tab.find_button("Keep in gold").click()
    tab.expect_text(".card.comment", "Kept in gold")
    assert [
        m.attributes["comment"] for m in gold.document.mentions if "comment" in m.attributes
    ] == ["Eva?"]


def test_manager_controls_layers_team_and_files(context, create_project, serve_store, tmp_path):
    ana, omar, _ = create_project(create_story(), "antecede")
    store = ana.store
    for client in ana, omar:
        client.apply_edit("set_finished", finished=True, accept_suggestions=True)
    create_link = serve_store(store)
    manager = Tab(context, create_link("gold"), document_id=None)
    page, mention_f1 = manager.page, manager.page.locator(".tile b").first
    manager.find_button("Download").click()
    manager.expect_text(".export-notes", "The gold layer is empty. Open a document")

    manager.find_button("Add an annotator…").click()
    manager.submit_dialog("eva")
    eva_link = page.get_by_label("Link", exact=True).input_value()
    manager.find_button("Close").click()
    eva = Tab(context, eva_link)
    eva.expect_text(".identity", "Annotator: eva")
    eva.click_word("Ana")
    eva.press_keys("Enter", "Control+z")
    page.reload()
    manager.expect_text(".identity", "Manager")
    expect(mention_f1).to_have_text("100.0")
    eva.press_keys("Control+y")
    expect(mention_f1).not_to_have_text("100.0")
    expect(page.get_by_text("1 layer is not finished")).to_be_visible()

    def manage_eva(*buttons):
        page.get_by_title("Manage the layer of eva in story").click()
        for name in buttons:
            manager.find_button(name).click()

    manage_eva("Exclude")
    expect(mention_f1).to_have_text("100.0")
    manage_eva("Include")
    expect(mention_f1).not_to_have_text("100.0")
    manage_eva("Reset…", "Reset")
    expect(mention_f1).to_have_text("100.0")

    # A link that the manager opens in a new tab keeps the manager, and a bare URL asks.
    new_tab = Tab(context, page.get_by_role("link", name="story").evaluate("a => a.href"), None)
    new_tab.expect_text(".identity", "Adjudicator")
    new_tab.page.goto(eva_link.partition("#")[0] + "#/99")
    new_tab.page.get_by_role("link", name="Manager").click()
    new_tab.expect_text(".message", "no document 99")
    new_tab.page.get_by_text("Back to the documents").click()
    new_tab.expect_text(".documents", "story")
    new_tab.page.close()

    eva_row = page.locator(".team tr", has_text="eva")
    eva_row.get_by_text("Links (1)").click()
    manager.find_button("Revoke").click()
    eva.expect_text(".message", "has been revoked")
    eva_row.get_by_text("Remove").click()
    manager.find_button("Remove").click()
    expect(eva_row).to_have_count(0)

    upload = {"name": "new.txt", "mimeType": "text/plain", "buffer": b"Kim left."}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_role("link", name="new")).to_be_visible()
    page.get_by_label("Order").select_option("name")
    expect(page.locator(".documents a")).to_have_text(["new", "story"])
    page.get_by_label("Order").select_option("uncertainty")
    expect(page.locator(".documents a")).to_have_text(["story", "new"])
    manager.find_button("Assign…").click()
    manager.find_button("Assign").click()
    manager.expect_text(".documents", "not assigned")
    assert team.get_assignments(store) == {1: {"ana", "omar"}, 2: {"ana"}}
    manager.download_file("Download a backup", backup := tmp_path / "backup.sqlite")
    with pytest.warns(antecede.AntecedeWarning, match="no confirmed annotation"):
        assert chains(antecede.read(f"{backup}@ana")[0]) == chains(ana.document)
    assert not manager.errors


def test_word_edit_keeps_pass_through_columns(context, create_project, serve_store, tmp_path):
    rows = ["Ana NNP (S(NP*) - - - - (PERSON) (0)", "cannot MD (VP*)) can 01 - - * -"]
    lines = [f"d 0 {index} {row}" for index, row in enumerate(rows)]
    (path := tmp_path / "d.conll").write_text(
        "\n".join(["#begin document (d); part 000", *lines, ""])
    )
    ana, *_ = create_project(antecede.read(path), "ontonotes")
    tab = Tab(context, serve_store(ana.store)("ana"))
    tab.click_word("cannot")
    tab.press_keys("t")
    tab.submit_dialog("can not")
    tab.export_layer("conll2012", path)
    assert [line.split()[2:7] for line in path.read_text().splitlines()[1:4]] == [
        ["0", "Ana", "NNP", "(S(NP*)", "-"],
        ["1", "can", "MD", "(VP*", "can"],
        ["2", "not", "MD", "*))", "can"],
    ]


def test_retrain_button_reports_the_result(context, create_project, serve_store, monkeypatch):
    def record_rejected_run(_):
        run = plan_run(ana.store)
        run.state, run.current_score, run.new_score = "rejected", 71.0, 64.5
        training_runs.save_run(ana.store, run)

    monkeypatch.setattr(Retrainer, "start_run", record_rejected_run)  # test_retraining.py trains
    ana, *_ = create_project([create_story("a"), create_story("b")], "antecede")
    for document_id in 1, 2:
        ana.switch_document(document_id).apply_edit(
            "set_finished", finished=True, accept_suggestions=True
        )
    tab = Tab(context, serve_store(ana.store)("gold"), document_id=None)
    tab.find_button("Retrain").click()
    tab.expect_text(".retraining tbody", "71.064.5Not better; the current model stays")
    tab.find_button("Retrain").click()
    tab.expect_text(".retraining .error", "no finished document has changed")


def test_try_page_has_a_language_control(context):
    command = [
        sys.executable,
        "-m",
        "antecede",
        "serve",
        *["--port", "0", "--threads", "1", "--model", "fast"],
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            tab = Tab(context, process.stdout.readline().split()[-1], document_id=None)
            codes = tab.page.locator("option").evaluate_all(
                "all => all.map(option => option.value)"
            )
            assert set(codes) == {"", *language_codes()}
            tab.page.fill("textarea", "太郎は自転車を買いました。彼はそれが好きです。")
            tab.find_button("As JSON").click()
            tab.expect_text("[role=status]", "choose English under Language")
            tab.page.get_by_label("Language").select_option("en")
            tab.find_button("As JSON").click()
            tab.expect_text("pre", '"language": "en"')
        finally:
            process.terminate()
