import os

import pytest

from landlord.backup.atomic_file import replacing


def test_an_interrupt_just_as_the_file_is_created_leaves_nothing(tmp_path, monkeypatch):
    create = os.open

    def create_and_interrupt(*arguments, **options):
        os.close(create(*arguments, **options))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", create_and_interrupt)
        with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "monday"):
            pass
    assert not list(tmp_path.iterdir())
