import pytest
from samples import DAYS, NAMES, THINGS, VERBS, toy_corpus

import rolecall

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """An untrained encoder of the given architecture, wide enough to be quantized."""

    def make(architecture, **options):
        folder = tmp_path_factory.mktemp(architecture)
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##ed", "the", "was", "by", "a"]
        pieces += [word.lower() for word in NAMES + VERBS + THINGS + DAYS]
        transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
        sizes = {"hidden_size": 128, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 128}
        config = transformers.AutoConfig.for_model(
            architecture, vocab_size=len(pieces), pad_token_id=0, **sizes | options
        )
        torch.manual_seed(1)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def toy(tmp_path_factory, make_encoder):
    """The settings of a run that takes seconds."""
    folder = tmp_path_factory.mktemp("toy")
    for name, size, seed in [("train", 300, 1), ("dev", 30, 2), ("test", 30, 3)]:
        rolecall.write(toy_corpus(size, seed), folder / f"{name}.jsonl")
    return {
        **{f"data.{name}": str(folder / f"{name}.jsonl") for name in ("train", "dev", "test")},
        "network.encoder": make_encoder("bert"),
        "network.role_width": 32,
        "training.epochs": 3,
        "training.batch_subwords": 160,
        "training.encoder_rate": 1e-3,
        "training.head_rate": 4e-3,
        "training.threads": 1,
    }


@pytest.fixture(scope="session")
def train(toy, tmp_path_factory):
    from rolecall.training.recipe import load_recipe
    from rolecall.training.run import train

    def run(changes=None):
        settings = toy | {"output": str(tmp_path_factory.mktemp("model"))} | (changes or {})
        return train(load_recipe(None, settings))

    return run


@pytest.fixture(scope="session")
def trained(train):
    return train()
