"""The moves between classes, listed once, each with its plan for shuffling a row."""
