import pytest

from rolecall import InputError
from rolecall.training.recipe import SHIPPED, load_recipe


@pytest.mark.parametrize("path", sorted(SHIPPED.rglob("*.toml")), ids=lambda path: path.stem)
def test_shipped_recipes_load_by_name(path):
    assert load_recipe(path.relative_to(SHIPPED).with_suffix("").as_posix()).output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[training]\nepocs = 3", "unknown key 'training.epocs'; the nearest valid one is 'training.epochs'"),
        ("epochs = 3", "nearest valid one is 'training.epochs'"),
        ("[netwrok]\nencoder = 'a'", "nearest valid one is 'network'"),
        ("[data]\ntrain = [{pth = 'a'}]", "nearest valid one is 'data.train.path'"),
        ("[training]\nepochs = 'ten'", "training.epochs must be a whole number, not 'ten'"),
        ("[training]\nwarmup = 2", "from 0 to 1, not 2"),
        ("[data]\narguments = 'both'", "one of heads, spans"),
        ("network.given_spans = true", 'needs network.kind = "per-predicate"'),
        ("seed = ", r"r\.toml: Invalid value"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_recipe(str(tmp_path / "r.toml"))


def test_overrides_and_the_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("ROLECALL_DATA", str(tmp_path))
    recipe = load_recipe("en-gold", {"training.epochs": 2})
    assert (recipe.training.epochs, recipe.data.dev[0].path) == (2, tmp_path / "ewt/dev.jsonl")


def test_a_recipe_extends_another(tmp_path, monkeypatch):
    recipe = load_recipe("nakamura2021/no-bilstm")
    assert (recipe.network.role_layers, recipe.network.dropout, recipe.training.batch_sentences) == (0, 0.431, 32)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.toml").write_text('extends = "r.toml"')
    with pytest.raises(InputError, match="extends itself"):
        load_recipe("r.toml")
