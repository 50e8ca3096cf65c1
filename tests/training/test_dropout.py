import pytest
import torch
from torch import nn

from rolecall.networks.dropout import QuickDropout


@pytest.mark.parametrize("rate", [0.02, 0.13, 0.9])
@pytest.mark.parametrize("kind", [torch.float32, torch.bfloat16])
def test_quick_dropout_drops_its_share_at_every_place_and_keeps_the_mean(rate, kind):
    torch.manual_seed(0)
    states = torch.ones(50_001, 4, dtype=kind, requires_grad=True)
    with QuickDropout():
        dropped = nn.Dropout(rate)(states)
    dropped.sum().backward()
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.005)
    assert dropped.float().mean().item() == pytest.approx(1, abs=0.02)
    assert torch.equal(states.grad, dropped)


def test_quick_dropout_follows_the_seed_and_is_off_outside_training():
    states, draws = torch.ones(7, 9), []
    with QuickDropout():
        for seed in (1, 1, 2):
            torch.manual_seed(seed)
            draws.append(nn.functional.dropout(states, 0.5).tolist())
        assert torch.equal(nn.Dropout(0.5).eval()(states), states)
    assert draws[0] == draws[1] != draws[2]
