import pytest

from landlord_clients import sdk


@pytest.mark.parametrize("name", ["Client", "Table", "Tournament", "Admin"])
def test_the_blocking_form_has_every_call(name):
    def public(kind):
        return {member for member in dir(kind) if not member.startswith("_")}

    assert public(getattr(sdk, name)) <= public(getattr(sdk, f"Blocking{name}"))
