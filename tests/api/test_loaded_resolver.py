import antecede


def test_rewrite_uses_the_options_of_the_resolver_and_of_the_call(resolver):
    text = "Ana left. She ran."
    assert resolver.rewrite(text).text == "Ana left. Ana ran."
    assert len(resolver.rewrite(text, chunk_words=2).chunks) == 2
    assert antecede.load(threshold=1).rewrite(text).text == text
