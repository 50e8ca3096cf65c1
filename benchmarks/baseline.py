"""The usual BERT labeler's cost: a base encoder in fp32, once per predicate, in length-sorted batches.

It is the encoder alone, and is handed its sentences and predicates, so a whole labeler of this design is slower.
In English it runs for verbs only, as AllenNLP does.
Reads the JSONL that `rolecall label` wrote, and prints words a second.

    python benchmarks/baseline.py JSONL LANGUAGE THREADS [--every N] [--alone]
"""

import argparse
import timeit
from functools import partial

import torch
from transformers import AutoModel, AutoTokenizer

import rolecall
from rolecall.document import Sentence, sentences_of
from rolecall.formats.surface import surface_of
from rolecall.labeler.windows import batches

ENCODERS = {"en": "google-bert/bert-base-uncased"}
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
BATCH_SUBWORDS = 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled")
    parser.add_argument("language")
    parser.add_argument("threads", type=int)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth sentence")
    parser.add_argument("--alone", action="store_true", help="one sentence a call, at best of three runs")
    options = parser.parse_args()

    torch.set_num_threads(options.threads)
    name = ENCODERS.get(options.language, MULTILINGUAL)
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    for parameter in encoder.parameters():
        # Out of the mapped file, where it may be unaligned and slow.
        parameter.data = parameter.data.clone()

    @torch.inference_mode()
    def encode(sentences: list[Sentence]) -> None:
        encoded = [
            tokenizer(surface_of(sentence.words), predicate.text, truncation=True)
            for sentence in sentences
            for predicate in (sentence.words[frame.predicate] for frame in sentence.frames)
            if options.language != "en" or predicate.upos in ("VERB", "AUX")
        ]
        for batch in batches([len(pair["input_ids"]) for pair in encoded], BATCH_SUBWORDS):
            encoder(**tokenizer.pad([encoded[index] for index in batch], return_tensors="pt"))

    sentences = sentences_of(rolecall.read(options.labelled))[:: options.every]
    calls, n_runs = ([[sentence] for sentence in sentences], 3) if options.alone else ([sentences], 1)
    seconds = sum(min(timeit.repeat(partial(encode, call), number=1, repeat=n_runs)) for call in calls)
    print(sum(len(sentence.words) for sentence in sentences) / seconds)


if __name__ == "__main__":
    main()
