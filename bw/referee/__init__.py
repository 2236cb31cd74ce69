"""Plays programs against each other, examines them, and grades what they do.

`lineup` turns a user's words into a `Player`. `match` and `exam` put positions to players, and
`scorecard` adds up the answers. A player that is a program runs as a `Process`, under a `keeper`.
"""
