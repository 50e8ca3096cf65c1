"""The Penn Treebank's spellings of brackets and quotes."""

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPED = {word: token for token, word in _BRACKETS.items()}
# OntoNotes ends the sentences of transcribed speech with /. /? and /-
_PLAIN = _BRACKETS | {"``": '"', "''": '"', "/.": ".", "/?": "?", "/-": "-"}


def unescape(token: str) -> str:
    """The word as it is written in ordinary text."""
    if "\\" in token:
        return token.replace("\\/", "/").replace("\\*", "*")
    return _PLAIN.get(token, token)


def escape(word: str) -> str:
    return _ESCAPED.get(word, word)
