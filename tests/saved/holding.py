import pytest


def assert_holds(value, saved):
    """Later releases may add fields, but must keep every saved one."""
    if isinstance(saved, dict):
        for key, inner in saved.items():
            if key != "format_version":
                assert_holds(value[key], inner)
    elif isinstance(saved, list):
        for item, inner in zip(value, saved, strict=True):
            assert_holds(item, inner)
    else:
        assert value == (pytest.approx(saved, abs=2e-3) if isinstance(saved, float) else saved)
