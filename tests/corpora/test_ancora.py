import lzma
import tarfile
from collections import Counter

from samples import assert_tree

import rolecall
from rolecall.corpora.es.ancora import lexicon_of, read_article, without_accents
from rolecall.scoring.tally import Tally


def token(tag, text, more=""):
    return f'<{tag} wd="{text}" lem="{text.lower()}" {more}/>'


#: Made up, in the corpus's format: "Ayer dio a conocer el plan del Banco de Japón, para venderlo."
XML = f"""<article><sentence/><sentence>
<sadv arg="argM" tem="tmp" func="cc"><grup.adv>{token("r", "Ayer")}</grup.adv></sadv>
<sn arg="arg0" tem="agt" func="suj" elliptic="yes"/>
<grup.verb><v wd="dio_a_conocer" lem="dar_a_conocer" lss="A32.x"/></grup.verb>
<sn arg="arg1" tem="pat" func="cd"><spec>{token("d", "el")}</spec><grup.nom>{token("n", "plan")}
  <sp><prep>{token("s", "del")}</prep>
  <sn><grup.nom>{token("n", "Banco_de_Japón", 'postype="proper"')}</grup.nom></sn></sp>
</grup.nom></sn>
<sp arg="argM" tem="fin" func="cc">{token("f", ",")}<prep>{token("s", "para")}</prep>
  <S><infinitiu><v wd="venderlo" lem="vender" lss="A21.x"/></infinitiu></S></sp>
{token("f", ".")}</sentence></article>""".encode()


def test_a_sentence_becomes_ordinary_text_with_a_ud_tree():
    (document,) = read_article(XML, left_out := Counter())
    (sentence,) = document.sentences
    assert document.text == "Ayer dio a conocer el plan del Banco de Japón, para venderlo."
    assert left_out.total() == 1
    arcs = [f"{w.text}<{w.relation}<{sentence.words[w.head].text}" for w in sentence.words[5:] if w.upos != "PUNCT"]
    assert " ".join(arcs) == (
        "plan<obj<dio de<case<Banco l<det<Banco Banco<nmod<plan de<case<Japón Japón<flat<Banco "
        "para<mark<vender vender<advcl<dio lo<obj<vender"
    )
    first, second = sentence.frames
    assert (first.words, first.sense, second.words, second.sense) == ([1, 2, 3], "dar_a_conocer.a3", [13], "vender.a2")
    assert [(a.role, a.text) for a in first.arguments] == [
        ("argM-tmp", "Ayer"),
        ("arg1-pat", "el plan del Banco de Japón"),
        ("argM-fin", "para venderlo"),
    ]
    assert "vender.b2" in lexicon_of([document])
    assert without_accents(document).sentences[0].frames[0].arguments[1].text == "el plan del Banco de Japon"


def test_derived_trees_agree_with_uds_own(corpora):
    ud = list(rolecall.read(corpora / "es/es_ancora-ud-dev.conllu.xz"))
    by_words = {tuple(word.text for word in document.sentences[0].words): document.sentences[0] for document in ud}
    ids = lzma.decompress((corpora / "es/es_ancora-ud-dev.conllu.xz").read_bytes()).decode()
    pairs = []
    with tarfile.open(corpora / "es/ancora-es-3.0.1.tar.xz") as archive:
        for member in archive:
            if f"newdoc id = 3LB-CAST-{member.name.partition('3LB-CAST/')[2].removesuffix('.tbf.xml')}\n" in ids:
                for document in read_article(archive.extractfile(member).read(), Counter()):
                    assert_tree((derived := document.sentences[0]).words)
                    if gold := by_words.get(tuple(word.text for word in derived.words)):
                        pairs.append((gold, derived))
    assert len(pairs) > 200
    assert Tally.of(pairs).accuracy("las") > 87
