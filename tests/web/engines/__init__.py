"""These tests need WebKit and Firefox, so only `make test-engines` runs them."""
