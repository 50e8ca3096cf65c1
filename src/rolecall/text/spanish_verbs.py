"""The infinitives that a Spanish verb form may have. News has few verbs in the first and second persons."""

from functools import lru_cache

import regex

from rolecall.limits import CACHED_WORDS
from rolecall.text.subwords import plain

_UNACCENTED = str.maketrans("áéíóú", "aeiou")
_FUTURE = "e as a emos eis an ia ias iamos iais ian"
_PAST_SUBJUNCTIVE = "ra ras ramos rais ran se ses semos seis sen"
_PARTICIPLE = "o a os as"
#: Those of the present and the subjunctive, which -ar verbs and the others have the other way round.
_PRESENT = "o a as amos ais an e es emos eis en"


def _joined(starts: str, ends: str) -> str:
    return " ".join(start + end for start in starts.split() for end in ends.split())


_AR = (
    f"{_PRESENT} ar ad ando aste asteis aron aba abas abamos abais aban "
    f"{_joined('ad', _PARTICIPLE)} {_joined('ar', _FUTURE)} {_joined('a', _PAST_SUBJUNCTIVE)}"
)
_ER_IR = (
    f"{_PRESENT} er ir ed id imos is i iste io yo isteis ia ias iamos iais ian {_joined('ie ye e', 'ndo ron')} "
    f"{_joined('id', _PARTICIPLE)} {_joined('er ir', _FUTURE)} {_joined('ie ye e', _PAST_SUBJUNCTIVE)}"
)
_ENDINGS = {"ar": frozenset(_AR.split()), "er": frozenset(_ER_IR.split()), "ir": frozenset(_ER_IR.split())}
_LONGEST_ENDING = 7
#: How a stem's last letters are spelt or sound in some forms, and how they are in the infinitive.
_CONSONANTS = {
    "ar": {"qu": "c", "gu": "g", "c": "z", "gü": "gu"},
    "er": {"zc": "c", "z": "c", "j": "g", "y": ""},
    "ir": {"zc": "c", "z": "c", "j": "g", "y": "", "g": "gu"},
}
_VOWELS = {"ar": {"ie": "e", "ue": "o"}, "er": {"ie": "e", "ue": "o"}, "ir": {"ie": "e", "ue": "o", "i": "e", "u": "o"}}
_LAST_VOWEL = regex.compile(r"(?r)(ie|ue|[iu])((?:gu|[^aeiou])+)$")


def _table(text: str) -> dict[str, str]:
    return {form: infinitive for infinitive, *forms in map(str.split, text.split(",")) for form in forms}


#: These hold after a prefix too: mantuv is mantener.
_STEMS = _table(
    "andar anduv, caber quep cup cabr, caer caig, decir dig dij dir dich, ducir duj, estar estuv, "
    "hacer hag hic hiz har hech, jugar jueg juegu, oír oig oy, oler huel, poder pud podr, poner pong pus pondr puest, "
    "querer quis querr, quirir quier, saber sep sup sabr, salir salg saldr, tener teng tuv tendr, traer traig traj, "
    "valer valg valdr, venir veng vin vendr, brir biert, scribir scrit, morir muert, romper rot, olver uelt"
)
_FORMS = _table(
    "dar doy des den demos di diste dio dimos dieron diera dieras dieran, estar estoy, hacer haz, poner pon, "
    "haber he has ha hay hemos habeis han haya hayas hayan hubo hubiera hubieras hubieran, tener ten, venir ven, "
    "ir ir ido voy vas va vamo vamos vais van vaya vayas vayamos vayan iba ibas ibamos ibais iban yendo, salir sal, "
    "oír oi oia oias oian oimos oiste oido oir, reír rio ries rie rien ria rias reimos rieron riendo reir, "
    "ser soy eres es somos sois son sea seas seamos sean era eras eramos eran fui fuiste fue fuimos fuisteis fueron, "
    "ver veo vea veas veamos vean veia veias veiamos veian visto"
)


@lru_cache(CACHED_WORDS)
def infinitives(word: str) -> tuple[str, ...]:
    """The likelier first. Most are no verbs at all, so a lexicon must choose: `digas` gives `decir` and `digar`."""
    form = plain(word).lower().translate(_UNACCENTED)
    regular, irregular, changed = [_FORMS[form]] if form in _FORMS else [], [], []
    for cut in range(max(len(form) - _LONGEST_ENDING, 1), len(form)):
        stem, ending = form[:cut], form[cut:]
        if ending in _ENDINGS["er"] or ending == "os":
            irregular += [stem.removesuffix(end) + verb for end, verb in _STEMS.items() if stem.endswith(end)]
        for kind in (kind for kind, endings in _ENDINGS.items() if ending in endings):
            respelt = [stem.removesuffix(end) + own for end, own in _CONSONANTS[kind].items() if stem.endswith(end)]
            regular += (found + kind for found in (stem, *respelt))
            for match in filter(None, map(_LAST_VOWEL.search, (stem, *respelt))):
                if vowel := _VOWELS[kind].get(match[1]):
                    changed.append(match.string[: match.start()] + vowel + match[2] + kind)
    return *regular, *irregular, *changed
