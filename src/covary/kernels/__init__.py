"""Arrays in, mergeable sums or ranks out. Knows nothing of names, files or words."""
