from tests.fakes.stripe import connected, own_key, stripe_api  # noqa: F401
