"""Speed, load, growth and memory. docs/developers/measurements.md gives the method."""
