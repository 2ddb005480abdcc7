import pytest

import thence


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Saves text or bytes under a name, and reads the file."""
    folder = tmp_path_factory.mktemp("模型 目录")

    def read(name, data, **options):
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return list(thence.read(folder / name, **options))

    return read
