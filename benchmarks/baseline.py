"""The usual BERT labeler's cost: BERT-base in fp32, once per verb, in length-sorted batches.

It is the encoder alone, and is handed its sentences and verbs, so a whole labeler of this design is slower.
Reads the JSONL that `rolecall label` wrote, and prints the seconds that encoding took.
"""

import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer

import rolecall
from rolecall.labeler.windows import batches

ENCODER = "google-bert/bert-base-uncased"
BATCH_SUBWORDS = 1024


def main(labelled: str, threads: int) -> None:
    torch.set_num_threads(threads)
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).eval()
    pairs = [
        (" ".join(word.text for word in sentence.words), verb.text)
        for document in rolecall.read(labelled)
        for sentence in document.sentences
        for verb in (sentence.words[frame.predicate] for frame in sentence.frames)
        if verb.upos in ("VERB", "AUX")
    ]
    for parameter in encoder.parameters():
        # Out of the mapped file, where it may be unaligned and slow.
        parameter.data = parameter.data.clone()
    started = time.perf_counter()
    encoded = [tokenizer(sentence, verb, truncation=True) for sentence, verb in pairs]
    with torch.inference_mode():
        for batch in batches([len(pair["input_ids"]) for pair in encoded], BATCH_SUBWORDS):
            encoder(**tokenizer.pad([encoded[index] for index in batch], return_tensors="pt"))
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
