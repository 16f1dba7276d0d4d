"""Takes each check out of the RTL in turn, and shows a test that then fails."""
