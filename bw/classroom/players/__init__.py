"""From a student's files to a player.

`choosing` picks the student's own program out of the `project`. `recipes` says how to build and run
it, and `building` does that. `named` confines a player that a user names.
"""
