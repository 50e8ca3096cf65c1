from pathlib import Path

from samples import build, relative_clause, spans

import rolecall


def test_formats_and_compression_follow_the_names(run):
    rolecall.write([relative_clause()], "a.jsonl")
    for source, target in [("a.jsonl", "b.conllu.gz"), ("b.conllu.gz", "tree/c.gold_conll"), ("tree", "d.jsonl")]:
        assert run("convert", source, "-o", target) == (0, "", "")
    assert spans(next(rolecall.read("d.jsonl"))) == spans(relative_clause())


def test_spans_without_a_tree_need_a_parser_to_become_heads(run):
    rolecall.write([build("The clerk left", ([2], "leave.11", ("A0", 0, 2)))], "a.conll2005")
    status, _, err = run("convert", "a.conll2005", "-o", "b.conll2009")
    assert (status, "--parse" in err, list(Path().glob("b*"))) == (1, True, [])
    run("convert", "a.conll2005", "-o", "b.conll2009", "--parse", "en")
    assert spans(next(rolecall.read("b.conll2009"))) == [(2, [2], [("A0", 1, 2)])]


def test_a_corpus_gets_thematic_roles_in_a_table(run):
    rolecall.write(
        [build("Li gave Bo tea", ([1], "give.01", ("A0", 0, 1), ("A2", 2, 3), ("A1", 3, 4)))], "a.gold_conll"
    )
    assert (
        run("convert", "a.gold_conll", "-f", "events")[1].splitlines()[1].startswith("a.gold_conll:1,0,Li,gave,tea,Bo,")
    )
