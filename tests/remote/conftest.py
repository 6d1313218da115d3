import pytest
from harness import run


@pytest.fixture(scope="session")
def certify(tmp_path_factory):
    """Makes a certificate for an address, and returns its path and its key's."""
    def make(address):
        folder = tmp_path_factory.mktemp("tls")
        run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
            "-nodes", "-subj", "/CN=hamlet", "-addext", f"subjectAltName=IP:{address}",
            "-out", "cert.pem", "-keyout", "key.pem", cwd=folder, check=True)
        return folder / "cert.pem", folder / "key.pem"

    return make
