"""Bitboards and tables: rules as data, the index, the solver, the file format and the verifier.

This package knows no game names, no move text and no terminal. It is the inside of `bw`, whose
top level is the public interface.
"""
