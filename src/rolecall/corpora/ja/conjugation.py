"""The forms of a Japanese verb or adjective, from its dictionary form and UniDic's name for its class."""

#: A consonant verb's last letter, to those of its negative and polite stems, and its te-form.
_ROWS = {
    "う": ("わ", "い", "って"),
    "く": ("か", "き", "いて"),
    "ぐ": ("が", "ぎ", "いで"),
    "す": ("さ", "し", "して"),
    "つ": ("た", "ち", "って"),
    "ぬ": ("な", "に", "んで"),
    "ぶ": ("ば", "び", "んで"),
    "む": ("ま", "み", "んで"),
    "る": ("ら", "り", "って"),
}


def forms_of(lemma: str, conjugation: str) -> dict[str, str] | None:
    """By name. An adjective has no `passive`. None for a class that is not covered."""
    stem = lemma[:-1]
    if conjugation == "形容詞" and lemma.endswith("い"):
        return _adjective(lemma, lemma, lemma, stem + "く", stem + "くて", stem + "かった")
    if conjugation == "助動詞-ダ":
        return _adjective(lemma, stem + "な", stem, stem + "では", stem + "で", stem + "だった")
    if conjugation == "サ行変格" and lemma.endswith("する"):
        return _verb(lemma, *(lemma[:-2] + ending for ending in ("し", "し", "して", "される", "させる")))
    if "一段" in conjugation or lemma.endswith("来る"):
        return _verb(lemma, stem, stem, stem + "て", stem + "られる", stem + "させる")
    if conjugation.startswith("五段") and lemma[-1] in _ROWS:
        negative, polite, te = (stem + ending for ending in _ROWS[lemma[-1]])
        te = stem + "って" if lemma.endswith(("行く", "いく")) else te
        return _verb(lemma, negative, polite, te, negative + "れる", negative + "せる")
    return None


def _verb(plain: str, negative: str, polite: str, te: str, passive: str, causative: str) -> dict[str, str]:
    past = te[:-1] + {"て": "た", "で": "だ"}[te[-1]]
    return _adjective(plain, plain, polite, negative, te, past) | {"passive": passive, "causative": causative}


def _adjective(plain: str, adnominal: str, polite: str, negative: str, te: str, past: str) -> dict[str, str]:
    return {"plain": plain, "adnominal": adnominal, "polite": polite, "negative": negative, "te": te, "past": past}
