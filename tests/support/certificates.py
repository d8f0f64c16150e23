"""Makes a temporary certificate authority, and a certificate from it for loopback."""

from pathlib import Path
from typing import NamedTuple

import trustme


class Certificates(NamedTuple):
    authority: Path
    certificate: Path
    key: Path


def make_certificates(directory):
    directory.mkdir(parents=True, exist_ok=True)
    files = Certificates(*(directory / f"{name}.pem" for name in Certificates._fields))
    authority = trustme.CA()
    issued = authority.issue_cert("localhost", "127.0.0.1")
    authority.cert_pem.write_to_path(files.authority)
    issued.cert_chain_pems[0].write_to_path(files.certificate)
    issued.private_key_pem.write_to_path(files.key)
    return files
