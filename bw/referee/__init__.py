"""Plays programs against each other, examines them, and grades what they do.

`lineup` turns a user's words into a `Player`: one of ours, one of `programs`, or a `course` class.
`match` and `exam` put positions to any `Player`, and `scorecard` adds up a match. `tournament` is
built from those. `reports` has the fields of what they find, and `text` puts that into words.
"""
