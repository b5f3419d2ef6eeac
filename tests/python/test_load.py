"""Reading result files, with h5py as the reference."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pwinfer
import pytest
from program import ROOT, write

STUDY, COMPARISON = (ROOT / "tests" / "io" / f"format_1{end}.hdf5" for end in ("", "_compare"))


def contents(group):
    return {
        name: data.asstr()[()] if data.dtype == object else data[()] for name, data in group.items()
    }


def assert_same(arrays, expected):
    assert list(arrays) == list(expected)
    for name, values in expected.items():
        np.testing.assert_array_equal(np.asarray(arrays[name]), values, strict=True)


@pytest.mark.parametrize("locking", [True, False])
@pytest.mark.parametrize("path", [STUDY, COMPARISON])
def test_the_first_format_opens_whole_beside_h5py(path, locking):
    with h5py.File(path, locking=locking) as file:
        result = pwinfer.load(path)
        assert result.attributes == dict(file.attrs)
        assert_same(result.summary, contents(file["summary"]))
        for cell, group in zip(result.cells, file["cells"].values(), strict=True):
            assert cell.attributes == dict(group.attrs)
            assert_same(cell, contents(group))
    assert result.plot()


def test_h5py_may_share_the_library():
    # The system's h5py links the module's HDF5, where a wheel brings its own. It has no pandas.
    script = """
import h5py, pwinfer
for locking in (True, False):
    with h5py.File("copy.h5", "r", locking=locking) as file:
        assert (pwinfer._core.read_dataset("copy.h5", 0, "frame") == file["cells/0/frame"]).all()
"""
    shutil.copy(COMPARISON, "copy.h5")
    subprocess.run(["/usr/bin/python3", "-c", script], check=True)


def test_loading_needs_no_h5py():
    script = "import sys, pwinfer; sys.modules['h5py'] = None; pwinfer.load(sys.argv[1]).plot()"
    subprocess.run([sys.executable, "-c", script, COMPARISON], check=True)


def test_load_checks_the_format():
    with pytest.raises(ValueError, match="signature not found"):
        pwinfer.load(write("text.h5", "not a result"))
    with h5py.File(shutil.copy(STUDY, "old.h5"), "a") as file:
        file.attrs["checked"] = True
        file.attrs["by"] = np.bytes_("me")
    assert pwinfer.load("old.h5").summary["n"].tolist() == [10, 20]
    with h5py.File("old.h5", "a") as file:
        file.attrs["format_version"] = 99
    with pytest.raises(ValueError, match="version 99"):
        pwinfer.load("old.h5")


def test_threads_write_and_read_at_once():
    study = 'kind = "convergence"\nreplications = 9\npopulation = { space = "grid", size = 2 }\n'
    write("study.toml", study + "sampling.n = [5, 9]\n")

    def draws(index):
        return pwinfer.run("study.toml", f"{index}.h5", threads=1).cells[1]["finite"].tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(draws, range(12)))) == 1
