"""Calls the functions of solvers.cpp."""

import ctypes

import numpy as np
from timing import ROOT

LIBRARY = ctypes.CDLL(ROOT / "build" / "tests" / "libpwinfer_solvers.so")


def call(name, *arguments):
    function = getattr(LIBRARY, name)
    function.restype = ctypes.c_double
    kept = [np.asfortranarray(x) if isinstance(x, np.ndarray) else x for x in arguments]
    kinds = {int: ctypes.c_int64, float: ctypes.c_double}
    words = [
        kinds[type(x)](x) if type(x) in kinds else ctypes.c_void_p(x.ctypes.data) for x in kept
    ]
    return lambda kept=kept: function(*words)
