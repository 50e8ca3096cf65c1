"""Spanish words, by the conventions of Universal Dependencies: `de` + `l`, and `dár` + `se` + `lo`."""

import regex

from rolecall.text.subwords import plain

#: Never end a sentence.
TITLES = "sr sra srta sres dr dra dña ud uds vd vds prof lic ing av avda sta sto pág págs núm ej aprox"
#: Words whose capital shows that a sentence starts, since they are not names.
STARTERS = "El La Los Las Un Una En Pero Por Para Se Su Sin Con Según No Es Y Al A Este Esta ¿ ¡"
_LETTER = r"[\p{L}\p{M}\p{N}\u00ad]"
_WORD = regex.compile(
    rf"""
      (?i:https?://|www\.)[^<>"“”«»]*[^<>"“”«».,;:!?'’)\]]
    | [\w.+-]{{1,64}}@\w[\w-]{{0,63}}(?:\.\w[\w-]{{0,63}})*
    | (?:(?i:{"|".join(TITLES.split())}|etc)|(?:\p{{Lu}}{{1,2}}\.){{1,4}}\p{{Lu}}{{1,2}}|\p{{Lu}})\.(?!\.)
    | \d+(?:[.,:'/-]\d+)*%?(?!{_LETTER})
    | [@#]?{_LETTER}+(?:[-'’]{_LETTER}+)*
    | \.+ | [!?]+ | -+
    | \X
    """,
    regex.VERBOSE,
)
#: Without `os`, which far more often ends a plural, as in `compañeros`.
_PRONOUNS = r"(?:(me|te|se|nos)(l[aeo]s?)?|(l[aeo]s?))"
_NONFINITE = regex.compile(rf"(.*[aeiáéí]r|.+[aá]ndo|.*[iy][eé]ndo){_PRONOUNS}")
#: A command takes a written accent when pronouns follow it, unless it has one syllable.
_COMMAND = regex.compile(
    rf"(d[iíaá]|h[aá]z|p[oó]n|t[eé]n|lée|crée|tráe|vámo|.*?[áéíóú].*?[^aeiou][iu]?(?:[ae]n?|[ae]mos)){_PRONOUNS}"
)
#: What looks like a verb before a pronoun, in words such as `parte`, `modernos` and `escándalo`.
_NO_VERB = regex.compile(
    r"(?:.*(?:[ui]er|par|(?<!s)ter|fir|(?<!ven|cre|per|gra)mer)|ar|alar|desar|descar|baluar|estandar|duar|gendar|char"
    r"|car|mar|per|iner|mir|esquir|moder|cuader|ber|ger|escánda|vánda|péta|búfa|óva|órga|huérfa|pláta|rába|tímpa"
    r"|fenóme|ánge|móvi|cánta|sánda|intérpre|aréva|giancar|.*(?:céfa|óge|ófa|íge))"
)
_VERBS = regex.compile(r"(?:.*(?:meter|ocupar|cipar|capar|topar|trepar|equipar|culpar|ntar))")


def split_chunk(chunk: str) -> list[str]:
    """The words of a run of text without spaces. Together they are the chunk."""
    return [piece for token in split_tokens(chunk) for piece in split_token(token)]


def split_tokens(chunk: str) -> list[str]:
    """Before contractions and pronouns are split off."""
    return _WORD.findall(chunk)


def split_token(token: str, *, is_verb: bool | None = None) -> list[str]:
    """A corpus knows whether it `is_verb`; otherwise its spelling must tell."""
    form = plain(token).lower()
    if form in ("del", "al"):
        return [token[:-1], token[-1]]
    if is_verb is False or len(form) > 30 or not (match := _NONFINITE.fullmatch(form) or _COMMAND.fullmatch(form)):
        return [token]
    if form.endswith("mente") or (_NO_VERB.fullmatch(match[1]) and not _VERBS.fullmatch(match[1])):
        return [token]
    pieces = []
    for pronoun in filter(None, reversed(match.groups()[1:])):
        pieces.append(token[-len(pronoun) :])
        token = token[: -len(pronoun)]
    return [token, *reversed(pieces)]
