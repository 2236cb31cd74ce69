"""The table file. docs/table-format.md is its specification."""
