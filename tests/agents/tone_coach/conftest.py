import pytest

from agents.encoder import Encoder, load_encoder


@pytest.fixture
def encoder() -> Encoder:
    return load_encoder() or pytest.skip("The sentence encoder is not available.")
