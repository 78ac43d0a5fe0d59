"""The size of a run, and the switches in faults.c."""

import ctypes
import os
from contextlib import contextmanager


def rounds(full, short):
    return short if os.environ.get("AXLE_DRILLS") == "short" else full


def report(text):
    print(f"\n{text}", end=" ", flush=True)


def switch(name, kind=ctypes.c_long):
    return kind.in_dll(ctypes.CDLL(None), name)


@contextmanager
def failing(code, after):
    """Every write fails with `code`, once `after` of them have gone through."""
    switch("writes").value, switch("first_to_fail").value = 0, after
    switch("failure", ctypes.c_int).value = code
    try:
        yield
    finally:
        switch("failure", ctypes.c_int).value = 0
