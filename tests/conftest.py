import pytest

pytest.register_assert_rewrite("helpers")

from helpers import shell  # noqa: E402


@pytest.fixture
def sh(tmp_path):
    """`shell`, in the test's own folder."""
    return lambda script, stdin="", status=0: shell(script, tmp_path, stdin, status)
