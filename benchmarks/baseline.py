"""The usual BERT labeler's cost: a base encoder in fp32, once per predicate, in length-sorted batches.

It is the encoder alone, and is handed its sentences and predicates, so a whole labeler of this design is slower.
In English it runs for verbs only, as AllenNLP does.
Reads the JSONL that `rolecall label` wrote, and prints words a second.
"""

import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer

import rolecall
from rolecall.document import sentences_of
from rolecall.formats.surface import surface_of
from rolecall.labeler.windows import batches

ENCODERS = {"en": "google-bert/bert-base-uncased"}
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
BATCH_SUBWORDS = 1024


def main(labelled: str, language: str, threads: int, every: int) -> None:
    torch.set_num_threads(threads)
    name = ENCODERS.get(language, MULTILINGUAL)
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    sentences = sentences_of(rolecall.read(labelled))[::every]
    pairs = [
        (surface_of(sentence.words), predicate.text)
        for sentence in sentences
        for predicate in (sentence.words[frame.predicate] for frame in sentence.frames)
        if language != "en" or predicate.upos in ("VERB", "AUX")
    ]
    for parameter in encoder.parameters():
        # Out of the mapped file, where it may be unaligned and slow.
        parameter.data = parameter.data.clone()
    started = time.perf_counter()
    encoded = [tokenizer(sentence, predicate, truncation=True) for sentence, predicate in pairs]
    with torch.inference_mode():
        for batch in batches([len(pair["input_ids"]) for pair in encoded], BATCH_SUBWORDS):
            encoder(**tokenizer.pad([encoded[index] for index in batch], return_tensors="pt"))
    print(sum(len(sentence.words) for sentence in sentences) / (time.perf_counter() - started))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
