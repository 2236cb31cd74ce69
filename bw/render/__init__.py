"""The markup that pictures and pages are made of. It knows no game."""
