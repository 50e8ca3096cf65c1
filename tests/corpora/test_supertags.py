import pytest
from samples import build, dumps, loads, relative_clause

from rolecall.corpora.supertags import supertags
from rolecall.training.data import read_corpus
from rolecall.training.recipe import Corpus, load_recipe

#: The sentence of Table 1 in Kasai et al. (2019).
MONDAY = "No/INTJ/3/DEP ,/PUNCT/3/P it/PRON/3/SBJ was/VERB/-/ROOT n't/ADV/3/ADV black/PROPN/6/NAME Monday/PROPN/3/PRD"


@pytest.mark.parametrize(
    ("model", "tags"),
    [
        ("0", "DEP/R P/R SBJ/R ROOT ADV/L NAME/R PRD/L"),
        ("1", "DEP/R P/R SBJ/R ROOT+L_R ADV/L NAME/R PRD/L+L"),
        ("2", "DEP/R P/R SBJ/R ROOT+SBJ/L_PRD/R ADV/L NAME/R PRD/L+L"),
        ("tag", "DEP/R P/R - ROOT+SBJ/L_PRD/R ADV/L NAME/R -"),
    ],
)
def test_the_papers_table_1(model, tags):
    assert supertags(build(MONDAY).sentences[0].words, model) == tags.split()


def test_model_2_falls_back_on_each_side_and_names_only_the_dependents_of_verbs():
    words = build("Li/PROPN/1/nsubj:pass left/VERB/-/root early/ADV/1/advmod").sentences[0].words
    assert (supertags(words, "2")[1], supertags(words, "tag")[1]) == ("ROOT+nsubj:pass/L_R", "ROOT+nsubj:pass/L")
    words[1].upos = "NOUN"
    assert supertags(words, "2")[1] == "ROOT+L_R"


@pytest.mark.parametrize("model", ["2", "tag"])
def test_a_recipe_that_learns_penn_tags_still_knows_the_verbs(model, tmp_path):
    rows = ["1 Li Li PROPN NNP _ 2 nsubj _ _", "2 left leave VERB VBD _ 0 root _ _"]
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    (document,) = read_corpus(Corpus(tmp_path / "a.conllu"), load_recipe(f"kasai2019/en/supertagger-{model}").data)
    verb = document.sentences[0].words[1]
    assert (verb.upos, verb.supertag) == ("VBD", "ROOT+nsubj/L")


def test_convert_adds_them_to_a_treebank(run, tmp_path):
    (tmp_path / "a.conll2009").write_text(dumps([relative_clause()], "conll2009"))
    (document,) = loads(run("convert", "a.conll2009", "--supertags", "TAG", "-f", "ud")[1], "conllu")
    assert document.sentences[0].words[6].supertag == "ROOT+nsubj/L_obj/R"
    assert "no place for supertags" in run("convert", "a.conll2009", "--supertags", "1", "-f", "conll2009")[2]
    (tmp_path / "b.jsonl").write_text(dumps([build("Li left")], "jsonl"))
    assert "b.jsonl:1: supertags are read off a tree" in run("convert", "b.jsonl", "--supertags", "1")[2]
