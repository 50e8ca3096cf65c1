"""Changes to an encoder's tokenizer. Those that change its subwords also give the old ids behind each new one."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from tokenizers import Tokenizer, models, pre_tokenizers

from rolecall.errors import ModelError
from rolecall.text.subwords import plain

_WORD_MARK = "▁"
#: A script is one of the language's own if it has this share of the letters.
_MIN_SCRIPT_SHARE = 0.1


def without_word_marks(tokenizer: Tokenizer) -> Tokenizer:
    """For a language without spaces, whose words the encoder has never seen with SentencePiece's mark."""
    if json.loads(tokenizer.to_str())["model"]["type"] == "Unigram":
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer


def cut_tokenizer(tokenizer: Tokenizer, words: Iterable[str], size: int) -> tuple[Tokenizer, list[list[int]]]:
    """A multilingual SentencePiece tokenizer, cut down to one language.

    It keeps whatever `words` are split into. Single characters fill it up to `size`, so that little text becomes
    unknown, and after them the other subwords that are spelt with the language's letters; the commonest come first.
    """
    settings = json.loads(tokenizer.to_str())
    model = settings["model"]
    if model["type"] != "Unigram":
        raise ModelError(f"network.max_subwords needs a SentencePiece encoder, and this one has {model['type']}")
    counts = Counter(map(plain, words))
    used = tokenizer.encode_batch([" " + word for word in counts], add_special_tokens=False)
    kept = {token["id"] for token in settings["added_tokens"]} | {number for word in used for number in word.ids}
    letters = _own_letters(counts) | {piece[0] for word in used for piece in word.tokens if piece[0] == _WORD_MARK}
    ranks = {
        number: (len(piece) > 1, -score)
        for number, (piece, score) in enumerate(model["vocab"])
        if number not in kept and (len(piece) == 1 or letters >= set(piece))
    }
    others = sorted(ranks, key=ranks.__getitem__)
    old_ids = sorted(chain(kept, others[: max(size - len(kept), 0)]))

    new_ids = {old: new for new, old in enumerate(old_ids)}
    model["vocab"], model["unk_id"] = [model["vocab"][old] for old in old_ids], new_ids[model["unk_id"]]
    for token in settings["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    for token in (settings["post_processor"] or {}).get("special_tokens", {}).values():
        token["ids"] = [new_ids[old] for old in token["ids"]]
    return Tokenizer.from_str(json.dumps(settings)), [[old] for old in old_ids]


def whole_word_tokenizer(tokenizer: Tokenizer, words: Iterable[str], unknown: int) -> tuple[Tokenizer, list[list[int]]]:
    """One that never splits a word. It knows the old subwords, and the words that come twice; others are unknown."""
    vocabulary = tokenizer.get_vocab()
    sources = [[number] for number in range(max(vocabulary.values()) + 1)]
    normalize = tokenizer.normalizer.normalize_str if tokenizer.normalizer else str
    for word, count in Counter(normalize(plain(word)) for word in words).items():
        ids = tokenizer.encode(" " + word, add_special_tokens=False).ids if count > 1 else []
        if ids and word not in vocabulary:
            vocabulary[word] = len(sources)
            sources.append(ids)
    whole = Tokenizer(models.WordLevel(vocabulary, tokenizer.id_to_token(unknown)))
    whole.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    whole.normalizer, whole.post_processor = tokenizer.normalizer, tokenizer.post_processor
    return whole, sources


def _own_letters(words: Counter[str]) -> set[str]:
    letters = Counter(filter(str.isalpha, "".join(words.elements())))
    script_of = {letter: unicodedata.name(letter, "?").replace("-", " ").split()[0] for letter in letters}
    scripts = Counter(script_of[letter] for letter in letters.elements())
    return {letter for letter in letters if scripts[script_of[letter]] >= _MIN_SCRIPT_SHARE * scripts.total()}
