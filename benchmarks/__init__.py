"""Speed, accuracy and verdict measurements. Run them with `make bench`."""
