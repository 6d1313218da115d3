"""The version of all Hamlet: the C++ build reads it here too."""

__version__ = "0.1.0"
