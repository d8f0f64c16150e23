import subprocess
from pathlib import Path

import pytest
import yaml


@pytest.fixture(scope="session")
def deploy():
    return Path(__file__).parents[2] / "deploy"


@pytest.fixture(scope="session")
def compose(deploy):
    """The services, as Compose itself checks and resolves them. That needs no Docker engine."""
    command = ["docker-compose", "--file", deploy / "compose.yaml", "config"]
    return yaml.safe_load(subprocess.check_output(command))["services"]
