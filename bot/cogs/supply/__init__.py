"""`/supply`: dice for what runs out."""
