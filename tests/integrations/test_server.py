import http.client
import json
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from samples import cases, spans

import rolecall
from rolecall import Document, InputError
from rolecall.server.app import create_app
from rolecall.server.batcher import Batcher, Job

TEXTS = [case["text"] for case in cases("sentences.jsonl") if case["lang"] == "en"]
LONG = {"text": "The clerk mailed the form to the bank on Friday. " * 150}


def send(address, body, path="/v1/label", method="POST"):
    connection = http.client.HTTPConnection(address, timeout=60)
    connection.request(method, path, json.dumps(body) if isinstance(body, dict | list) else body)
    return connection


def receive(connection):
    with connection.getresponse() as response:
        reply = response.status, json.loads(response.read())
    connection.close()
    return reply


def ask(*request):
    return receive(send(*request))


def test_one_record_gives_a_document_and_a_list_a_list(address, labeler):
    record = {"id": 7, "words": ["Li", "left"], "predicates": [1]}
    assert address.startswith("127.0.0.1:")
    assert ask(address, record) == (200, labeler(record).to_dict())
    assert ask(address, [record]) == (200, [labeler(record).to_dict()])
    assert ask(address, []) == (200, [])


def test_a_model_is_chosen_among_those_it_was_started_with(address):
    assert ask(address, None, "/health", "GET") == (200, {"status": "ok", "models": ["en", "ja"]})
    _, document = ask(address, {"text": "猫が鳴いた。"}, "/v1/label?model=ja")
    assert document["sentences"][0]["frames"][0]["arguments"][0]["case"] == "ガ"
    assert ask(address, {"text": "a"}, "/v1/label?model=.") == (
        404,
        {"detail": "unknown model '.': this server has en, ja"},
    )


def test_the_interface_describes_itself(address):
    route = ask(address, None, "/openapi.json", "GET")[1]["paths"]["/v1/label"]["post"]
    assert "predicates" in json.dumps(route["requestBody"])
    assert {"200", "413", "503"} <= route["responses"].keys()


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"", 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "not UTF-8"),
        (b'{"text": "a", "id": "\\ud800"}', 400, "surrogate"),
        (b"[" * 40_000, 400, "not JSON"),
        (b"5", 422, "expected an object"),
        ([{"text": "a"}, {"body": "b"}], 422, "record 2: a record needs"),
        ({"words": ["a"], "predicates": [3]}, 422, "predicate 3"),
        ({"text": "a", "sentences": [{"words": [1]}]}, 422, "not a labelled document"),
        (b" " * 50_001, 413, "over the limit of 50,000 bytes"),
        ((b" " * 30_000, b" " * 30_000), 413, "over the limit"),
    ],
    ids=range(10),
)
def test_a_bad_request_is_told_why(address, body, status, message):
    found, reply = ask(address, body)
    assert (found, message in reply["detail"]) == (status, True)


def test_concurrent_requests_get_their_own_answers_beside_bad_ones(address, labeler):
    bodies = [{"text": text} if number % 4 else {"text": number} for number, text in enumerate(TEXTS * 3)]
    with ThreadPoolExecutor(24) as pool:
        replies = list(pool.map(lambda body: ask(address, body), bodies))
    for body, (status, reply) in zip(bodies, replies, strict=True):
        if isinstance(body["text"], str):
            assert spans(Document.from_dict(reply)) == spans(labeler(body))
        else:
            assert (status, reply["detail"]) == (422, f"record 1: text must be a string, not {body['text']}")


def test_waiting_jobs_share_one_call_and_a_full_queue_refuses(labeler):
    class Spy:
        def __init__(self):
            self.calls, self.entered, self.released = [], threading.Event(), threading.Event()

        def pipe(self, records):
            self.calls.append(records := list(records))
            self.entered.set()
            self.released.wait()
            return labeler.pipe(records)

    spy, batcher = Spy(), Batcher(1, max_waiting=3)
    jobs = [Job(spy, [text], 1, lambda documents: documents[0].text, Future()) for text in ("a", "b", 3, "d", "e")]
    batcher.submit(jobs[0])
    spy.entered.wait()
    assert list(map(batcher.submit, jobs[1:])) == [True, True, True, False]
    spy.released.set()
    batcher.close()
    assert spy.calls == [["a"], ["b", 3, "d"], ["d"]]
    assert [jobs[index].reply.result() for index in (0, 1, 3)] == ["a", "b", "d"]
    assert isinstance(jobs[2].reply.exception(), InputError)


def test_requests_together_use_no_more_threads_than_were_given():
    labeler, running, seen = rolecall.load("en", threads=2), [], set()
    create_app({"en": labeler})

    def run(batch):
        running.append(batch)
        time.sleep(0.005)
        seen.add(len(running))
        running.pop()

    labeler.annotator.run = run
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(labeler, [LONG] * 3))
    assert max(seen) <= 2


def test_a_full_queue_gives_503_and_sigterm_finishes_what_was_accepted(serving):
    with serving("--threads", 1, "--max-waiting", 1) as (process, address):
        ask(address, {"text": "Ready."})
        connections = [send(address, LONG) for _ in range(5)]
        # Answered only once the requests before it have been read.
        ask(address, None, "/health", "GET")
        process.send_signal(signal.SIGTERM)
        replies = list(map(receive, connections))
        assert {status for status, _ in replies} == {200, 503}
        assert all(len(reply["sentences"]) == 150 for status, reply in replies if status == 200)
        assert (process.wait(30), process.stderr.read()) == (0, "")


def test_a_port_that_is_taken_is_named(run, address):
    assert "cannot listen on 127.0.0.1" in run("serve", "--port", address.partition(":")[2])[2]
