"""The page in front of the simulated server: its routes, its HTML and its files."""
