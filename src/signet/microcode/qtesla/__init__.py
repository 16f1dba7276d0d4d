"""qTESLA-I, -II, -III and -V: their programs and their tables."""
