"""From what a teacher downloads to each student's files.

`listing` reads folders and archives, `layout` tells a class's from one student's, and `sites` reads
the names that course sites make. `submissions` puts those together. `loose` finds what goes with a
lone file, and `unpacking` reads it all.
"""
