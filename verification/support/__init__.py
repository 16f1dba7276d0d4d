"""Other implementations' answers, and the rigs that the long checks share with the tests."""
