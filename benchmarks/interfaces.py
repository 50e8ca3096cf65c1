"""Each interface's speed, as a share of `pipe`'s on the same sentences and cores.

    python benchmarks/interfaces.py TEXT [--model en] [--sentences 1000] [--requests 10000] [--only server ray ...]

TEXT has a sentence a line. Start-up is left out. The server's clients run on the same cores as the server.
"""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import rolecall
from rolecall.allennlp import Predictor
from rolecall.formats.files import read_lines
from rolecall.formats.registry import WRITERS

N_CLIENTS = 32
#: Ray's start-up is taken to be over once this share of the records is out.
RAY_WARM_UP = 0.2


def seconds(work: Callable[[], Iterable[object]]) -> float:
    started = time.perf_counter()
    deque(work(), 0)
    return time.perf_counter() - started


async def client(address: str, texts: Iterator[str], latencies: list[float]) -> None:
    """Plain HTTP on one connection, so that the clients take little from the server. A failed request ends the run."""
    reader, writer = await asyncio.open_connection(*address.split(":"))
    for text in texts:
        body, started = json.dumps({"text": text}).encode(), time.perf_counter()
        writer.write(b"POST /v1/label HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            sys.exit(f"a request failed: {head!r}")
        await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        latencies.append(time.perf_counter() - started)
    writer.close()


async def load(address: str, texts: Iterable[str], n_clients: int) -> list[float]:
    latencies: list[float] = []
    shared = iter(texts)
    await asyncio.gather(*(client(address, shared, latencies) for _ in range(n_clients)))
    return latencies


def time_server(model: str, texts: Sequence[str], n_requests: int) -> float:
    command = [sys.executable, "-m", "rolecall", "serve", "--port", "0", "--model", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http://(\S+)", server.stderr.readline())[0]
            asyncio.run(load(address, texts[:20], 1))
            cuts = statistics.quantiles(asyncio.run(load(address, texts[:500], 1)), n=100)
            print(f"server, one client: median {1000 * cuts[49]:.1f} ms, 99th percentile {1000 * cuts[98]:.1f} ms")
            elapsed = seconds(lambda: asyncio.run(load(address, islice(cycle(texts), n_requests), N_CLIENTS)))
        finally:
            server.terminate()
    print(f"server, {N_CLIENTS} clients: {n_requests:,} requests, and none failed")
    return elapsed * len(texts) / n_requests


def time_spacy(model: str, language: str, texts: Sequence[str]) -> float:
    import spacy

    nlp = spacy.blank(language)
    nlp.add_pipe("rolecall", config={"model": model})
    deque(nlp.pipe(texts[:50]), 0)
    return seconds(lambda: nlp.pipe(texts))


def time_ray(model: str, texts: Sequence[str], n_rounds: int = 5) -> float:
    from rolecall.cli.cluster import cluster

    with tempfile.TemporaryDirectory() as folder, cluster("local"):
        from rolecall.ray import label_files

        (path := Path(folder, "texts.jsonl")).write_text(
            "".join(json.dumps({"text": t}) + "\n" for t in texts) * n_rounds
        )
        documents = label_files([path], model)
        deque(islice(documents, int(RAY_WARM_UP * n_rounds * len(texts))), 0)
        return seconds(lambda: documents) / (n_rounds * (1 - RAY_WARM_UP))


def compare_formats(documents: Sequence[rolecall.Document], labelling: float) -> None:
    """Writing is timed apart and added to `labelling`: it is far shorter than the noise in that."""
    totals = {
        name: labelling + min(seconds(partial(write, documents)) for _ in range(3)) for name, write in WRITERS.items()
    }
    print(
        "formats, as a share of jsonl: "
        + ", ".join(f"{name} {totals['jsonl'] / total:.0%}" for name, total in totals.items())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text")
    parser.add_argument("--model", default="en")
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--only", nargs="+", choices=["formats", "allennlp", "spacy", "server", "ray"])
    options = parser.parse_args()

    texts = [line.strip() for _, line in islice(read_lines(options.text), options.sentences)]
    labeler = rolecall.load(options.model)
    n_words = sum(len(sentence.words) for document in labeler.pipe(texts) for sentence in document.sentences)
    pipe = statistics.median(seconds(lambda: labeler.pipe(texts)) for _ in range(3))
    print(f"{'pipe':10}{n_words / pipe:8,.0f} words/s, on {n_words:,} words and {labeler.threads} threads")
    timers = {
        "allennlp": partial(seconds, lambda: Predictor(labeler).predict_batch_json([{"sentence": t} for t in texts])),
        "spacy": partial(time_spacy, options.model, labeler.manifest.language, texts),
        "server": partial(time_server, options.model, texts, options.requests),
        "ray": partial(time_ray, options.model, texts),
    }
    if "formats" in (wanted := options.only or ["formats", *timers]):
        compare_formats(list(labeler.pipe(texts)), pipe)
    for name in filter(timers.get, wanted):
        elapsed = timers[name]()
        print(f"{name:10}{n_words / elapsed:8,.0f} words/s{100 * pipe / elapsed:5.0f}%", flush=True)


if __name__ == "__main__":
    main()
