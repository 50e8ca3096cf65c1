import numpy as np
from samples import build

import rolecall
from rolecall.document import sentences_of
from rolecall.training.soft import Recorder, load_soft


def recorded(model, sentences, folder, change=lambda sentences: None):
    """The labelled sentences, and their soft targets for a student that lacks ARG0."""
    teacher = rolecall.load(model)
    teacher.annotator = recorder = Recorder(teacher.annotator)
    labelled = sentences_of(teacher.pipe({"words": words.split()} for words in sentences))
    change(labelled)
    recorder.save(labelled, folder / "part")
    roles = ["V", "ARGM-TMP", "NEW", "ARG1"]
    return labelled, list(load_soft(labelled, folder / "part", recorder.vocabulary.roles, roles))


def likeliest(choices):
    return np.take_along_axis(choices["tag"], choices["chance"].argmax(-1)[..., None], -1)[..., 0].tolist()


def test_soft_targets_come_back_in_the_students_tags(trained, tmp_path):
    _, (none, one) = recorded(trained, ["today", "Ana painted the door today"], tmp_path)
    assert (none.vectors.shape, one.vectors.shape) == ((1, 128), (5, 128))
    assert likeliest(one.choices) == [[0, 1, 7, 8, 3]]


def test_a_sentence_of_several_windows_has_targets_for_every_word(trained, tmp_path):
    (sentence,), (soft,) = recorded(trained, ["Ana painted the door today " * 120], tmp_path)
    assert soft.choices.shape[:2] == (len(sentence.frames), 600)
    assert np.allclose(soft.choices["chance"].sum(2), 1, atol=0.01)
    assert np.abs(soft.vectors).sum(1).all()
    assert {tags[frame.predicate] for frame, tags in zip(sentence.frames, likeliest(soft.choices), strict=True)} == {1}


def test_a_gold_frame_has_no_soft_targets(trained, tmp_path):
    def put_gold_first(sentences):
        sentences[0].frames[:0] = build("Ana painted", ([0], "ana.01")).sentences[0].frames

    _, (soft,) = recorded(trained, ["Ana painted the door today"], tmp_path, put_gold_first)
    assert soft.choices["chance"].any((1, 2)).tolist() == [False, True]
