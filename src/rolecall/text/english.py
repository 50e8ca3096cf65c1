"""English words, by the conventions of the English Web Treebank."""

import regex

#: Never end a sentence.
TITLES = "mr mrs ms dr drs prof rev gen sen rep gov lt col sgt capt maj cpl pvt adm hon messrs mt ft vs v cf viz"
#: May end one.
_ABBREVIATIONS = (
    "etc ect inc corp ltd co bros jr sr st ave blvd rd dept univ approx appt est ext vol vols pp ph.d "
    "jan feb apr aug sep sept oct nov dec tue tues thu thur thurs fri calif fla tel attn esp govt "
    "lbs oz hrs mfg sq eg ie"
)
#: Ordinary words too, so abbreviations only before a number.
BEFORE_NUMBER = "no nos mar jun jul art sec ch p fig figs sat sun mon wed"
#: Stay joined to what follows their hyphen.
_PREFIXES = (
    "e a u x anti ante arch bi bio co counter cross cyber de eco ex extra hyper inter intra macro mega micro mid mini "
    "mis multi neo non over pan para peri post pre pro pseudo quasi re semi socio psycho sub super tri "
    "ultra un uni vice"
)
_FILE_ENDINGS = (
    "com org net edu gov mil info biz io co uk ca de htm html php asp "
    "doc docx xls xlsx ppt pdf txt csv jpg gif png zip exe"
)


def _any_of(words: str) -> str:
    return "(?i:" + "|".join(map(regex.escape, sorted(words.split(), key=len, reverse=True))) + ")"


_LETTER = r"[\p{L}\p{M}\p{N}\u00ad\u200c]"
_END = rf"(?!{_LETTER})"
_APOSTROPHE = "['’´`]"

# Every repeat that can fail is bounded, so that time stays linear in any text.
_WORD = regex.compile(
    rf"""
      (?i:https?://|ftp://|www\.|mailto:)[^<>"“”]*[^<>"“”.,;:!?'’)\]]
    | [\w.+'-]{{1,64}}@\w[\w-]{{0,63}}(?:\.\w[\w-]{{0,63}})*
    | \w[\w.-]{{0,80}}\.{_any_of(_FILE_ENDINGS)}{_END}(?:/[\w/.?=&%~-]*[\w/])?
    | (?:{_any_of(TITLES + " " + _ABBREVIATIONS)}|(?:\p{{L}}\.){{1,6}}\p{{L}}|(?!I)\p{{Lu}})\.(?!\.)
    | (?:\p{{L}}\.){{1,6}}\p{{L}}{_END}
    | (?i:b/c|w/o|n/a|a/c|c/o|24/7){_END} | (?i:w/) | (?:US|AU|C)\$
    | [:;=][-']?(?:\)+|\(+|[DPp]{_END}|/$) | <3{_END} | \^_*\^
    | (?:\d-)?(?:\d{{3}}[-/.])?\d{{3}}-\d{{4}}{_END} | \d-\d{{4}}{_END} | \d{{5}}-\d{{4}}{_END}
    | \d{{1,4}}-\d\d?-\d{{2,4}}{_END} | \d{{1,4}}/\d\d?(?:/\d{{2,4}})?{_END}
    | {_APOSTROPHE}\d\ds?{_END} | \d{{2,4}}{_APOSTROPHE}s{_END}
    | (?:\d+(?:[.,:]\d+)+|(?<![\w.])\.\d+)
    | \d{{1,9}}(?=(?i:[ap]m|[ap]\.m|[kmcg]?[mgb]|k|ft|lbs?|oz|mph|hrs?|mins?|yrs?|years?|days?|x){_END})
    | (?i:{_APOSTROPHE}(?:s|m|d|re|ve|ll|em)|n{_APOSTROPHE}t){_END}
    | (?i:\p{{L}}{{1,6}}(?=n{_APOSTROPHE}t{_END}))
    | (?i:(?:do|does|did|ca|wo|is|was|are|were|ai|has|have|had|[cw]ould|should)(?=nt{_END})
        | can(?=not{_END}) | (?:gon|wan)(?=na{_END}) | (?:got|out)(?=ta{_END})
        | (?:that|what|there|he|she)(?=s{_END}) | (?:you|they)(?=(?:re|ve){_END}) | a(?=lot{_END}))
    | [Ii](?=(?:m|ve){_END})
    | [@#](?=\p{{L}})\w+
    | (?:{_any_of(_PREFIXES)}-(?={_LETTER})){{0,3}}{_LETTER}+
      (?:(?:_|(?<=\p{{Lu}})&(?=\p{{Lu}})|{_APOSTROPHE}(?!(?i:s|m|d|re|ve|ll|em){_END})){_LETTER}+)*
    | [.!?]+ | [-=]+>? | \*+ | _+ | \++ | ~+ | \$+ | ,+ | >+ | <+ | \#+ | '' | `` | ’’ | ‘‘ | ‘’
    | \X
    """,
    regex.VERBOSE,
)


def split_chunk(chunk: str) -> list[str]:
    """The words of a run of text without spaces. Together they are the chunk."""
    return _WORD.findall(chunk)
