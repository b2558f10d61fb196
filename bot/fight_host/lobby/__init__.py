"""Getting to the first move: challenges, open fights and who enters them."""
