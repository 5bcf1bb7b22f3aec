import pytest
from support import chains

import antecede
from antecede import AntecedeError

TIMES = [f"00:00:0{second}.000 --> 00:00:0{second + 1}.000" for second in (1, 2, 3)]


def build_vtt(*texts):
    cues = (f"{time}\n{text}\n" for time, text in zip(TIMES, texts, strict=False))
    return "WEBVTT\n\nNOTE not speech\n\n" + "\n".join(cues)


def build_srt(*texts):
    cues = enumerate(zip(TIMES, texts, strict=False), 1)
    return "\n".join(f"{n}\n{time.replace('.', ',')}\n{text}\n" for n, (time, text) in cues)


def read_subtitles(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8", newline="")
    return antecede.read(tmp_path / name)[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.vtt",
            build_vtt("<v Ana>I like\nyour", "<v.loud Ana><i>hat</i>.", "<v Omar>I made it."),
        ),
        ("a.txt", build_vtt("Ana: I like your", "Ana: hat.", "Omar: I made it.")),
        ("a.srt", build_srt("Ana: I like your", "{\\an8}<i>hat</i>.", "Omar: I made it.")),
    ],
    ids=["voices", "labels", "srt"],
)
@pytest.mark.parametrize(("prefix", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_cues_become_turns(name, content, prefix, line_end, tmp_path):
    document = read_subtitles(tmp_path, name, prefix + content.replace("\n", line_end))
    assert document.text == "Ana: I like your hat.\n\nOmar: I made it.\n"
    assert [(b.speaker, b.start_time) for b in document.blocks] == [("Ana", 1), ("Omar", 3)]


def test_rolling_captions_are_not_repeated(tmp_path):
    content = build_vtt("we<00:00:01.500><c> left</c>", "we left\nat<c> noon</c>", "at noon")
    assert read_subtitles(tmp_path, "a.vtt", content).text == "we left at noon\n"


def test_a_malformed_cue_is_reported_with_its_line(tmp_path):
    content = build_srt("One.", "Two.", "Three.").replace("00:00:02,000 -->", "00:02,0x -->")
    with pytest.raises(AntecedeError, match=r"a\.srt:6: the cue"):
        read_subtitles(tmp_path, "a.srt", content)


def test_timed_speaker_lines(resolver):
    document = resolver("Ana Silva  0:05\nI like your hat.\n\nOmar  1:02:10\nI made it.\n")
    assert ["Ana Silva", "I"] in chains(document)
    assert ["your", "Omar", "I"] in chains(document)


def test_verse_references_are_not_speakers(resolver):
    document = resolver("John 3:16\nI read it.\n\nMark 4:10\nI did not.\n")
    assert {sentence.speaker for sentence in document.sentences} == {None}
