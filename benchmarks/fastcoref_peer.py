"""fastcoref's side of speed.py, run in fastcoref's own environment.

It says which weights it has, then answers each line of input, a JSON list of texts, with the
seconds that they took.
"""

import json
import logging
import sys
import tempfile
import time

import spacy
import torch
from fastcoref import FCoref
from fastcoref.coref_models.modeling_fcoref import FCorefModel
from transformers import AutoConfig, AutoTokenizer


def load_peer():
    try:
        return FCoref(device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False), "published"
    except OSError:
        pass
    # The same architecture with random weights: its work depends on the text's length alone.
    config = AutoConfig.from_pretrained("FacebookAI/roberta-base", num_hidden_layers=6)
    config.coref_head = {
        "max_span_length": 30,
        "top_lambda": 0.25,
        "ffnn_size": 1024,
        "dropout_prob": 0.3,
        "max_segment_len": 512,
    }
    with tempfile.TemporaryDirectory() as directory:
        FCorefModel(config).save_pretrained(directory)
        AutoTokenizer.from_pretrained("FacebookAI/roberta-base").save_pretrained(directory)
        peer = FCoref(directory, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
    return peer, "random"


def main():
    logging.disable(logging.INFO)
    torch.set_num_threads(int(sys.argv[1]))
    peer, weights = load_peer()
    print(weights, flush=True)
    for line in sys.stdin:
        texts = json.loads(line)
        start = time.perf_counter()
        for result in peer.predict(texts):
            result.get_clusters()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
